//! The guard of a C API in C++ spelling.

use lockstep_tests::sandbox;

use super::{check, rules};

const HEADER: &str = r#"#include <cstdint>
#define API __attribute__((visibility("default")))
namespace job {
constexpr int kMost = 8;
enum class State : std::uint8_t { Idle, Busy };
struct Options { int retries; int twice() const { return 2 * retries; } };
struct Half { Half(float); std::uint16_t bits; };
template <class T> struct Pair { T first, second; };
inline int line() noexcept { return __LINE__; }
API int mangled(int);
inline namespace v1 { extern int count; }
}
extern "C" {
API int job_run(const job::Options &options, job::State state);
API int job_read(job::Half *half, job::Pair<int> *pair);
API int job_wait(int (*on_done)(int), int seconds = 1) noexcept;
}
"#;

const IN_NAMESPACE: &str = "namespace job { API int job_read(Half *half, Pair<int> *pair); }";
const PACKED: &str = "#pragma pack(1)\nstruct Half { Half(float); std::uint16_t bits; };\n#pragma pack()";

#[test]
fn each_change_is_understood_or_unproven() {
    let edits: &[(&str, &str, &str, &[&str])] = &[
        ("#include", "// A comment.\n\n#include", "", &[]),
        ("API int mangled(int);", "API int mangled(int); int mangled(double);", "", &[]),
        ("Idle, Busy", "Idle, Busy, Done", "", &["c-constant-added"]),
        ("kMost = 8", "kMost = 9", "", &["c-constant-changed"]),
        ("int retries;", "long delay; int retries;", "", &["c-layout-changed"]),
        ("int retries;", "Options(); int retries;", "", &["c-record-hidden"]),
        ("API int job_run", "int job_run", "", &["c-symbol-removed"]),
        ("API int job_run", "extern \"C++\" API int job_run", "", &["c-function-removed"]),
        ("&options", "*options", "", &["unproven"]),
        ("&options", "&&options", "", &["unproven"]),
        ("State state", "State state = job::State::Idle", "", &[]),
        ("seconds = 1", "seconds = 2", "", &["unproven"]),
        ("seconds = 1", "seconds", "", &["unproven"]),
        ("*pair)", "*pair) noexcept", "", &[]),
        ("1) noexcept", "1) throw()", "", &[]),
        ("1) noexcept", "1)", "", &["unproven"]),
        ("on_done)(int)", "on_done)(int) noexcept", "", &["unproven"]),
        ("int retries;", "int retries = 3; static Options usual();", "", &[]),
        ("2 * retries", "3 * retries", "", &["unproven"]),
        (
            "extern \"C\" {",
            "namespace other { extern \"C\" int job_stop(); } extern \"C\" {",
            "",
            &["c-function-added"],
        ),
        ("API int job_read(job::Half *half, job::Pair<int> *pair);", IN_NAMESPACE, "", &["unproven"]),
        ("namespace v1", "namespace v2", "", &["unproven"]),
        ("struct Half { Half(float); std::uint16_t bits; };", PACKED, "", &["unproven"]),
        ("mangled(int)", "mangled(long)", "", &["unproven"]),
        ("mangled(int)", "mangled(long)", "--allow job_r.*", &[]),
        ("uint16_t bits", "uint32_t bits", "--allow job_r.*", &["unproven"]),
        ("T first, second", "T second, first", "--allow job_r.*", &["unproven"]),
    ];
    for &(old, new, flags, expected) in edits {
        let (sandbox, line) = (sandbox!(), format!("job.hpp --language c++ {flags}"));
        sandbox.write("job.hpp", HEADER).write("old.hpp", HEADER);
        check(&sandbox, &format!("{line} --update")).exits(0).says("compared as text");
        assert!(HEADER.contains(old));
        sandbox.write("job.hpp", HEADER.replacen(old, new, 1));
        let of_changes = |rules: Vec<String>| Vec::from_iter(rules.into_iter().filter(|rule| rule != "lock-stale"));
        assert_eq!(of_changes(rules(&sandbox, &line)), expected, "{new}");
        std::fs::remove_file(sandbox.path("job.yaml")).unwrap();
        assert_eq!(rules(&sandbox, &format!("{line} --against old.hpp")), expected, "{new}");
    }
}

#[test]
fn the_lock_records_the_language() {
    let sandbox = sandbox!();
    sandbox.write("job.h", "#ifdef __cplusplus\nextern \"C\"\n#endif\nint job_run(void);\n");
    check(&sandbox, "job.h --language c++ --update").exits(0);
    assert_eq!(rules(&sandbox, "job.h"), ["scope-narrowed"]);
}
