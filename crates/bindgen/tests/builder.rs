//! The builder, as a build script uses it.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;

use expect_test::expect_file;
use lockstep_bindgen::callbacks::*;
use lockstep_bindgen::{BindgenError, Builder, EnumVariation, Formatter, NonCopyUnionStyle, RustEdition, RustTarget};

const NAMES: &str = include_str!("cases/names.h");
const RECORDS: &str = include_str!("cases/records.h");

/// It gives the same on every machine.
fn builder() -> Builder {
    let builder = lockstep_bindgen::builder().clang_args(["--target=x86_64-unknown-linux-gnu", "-nostdinc"]);
    builder.rust_target("1.82".parse().unwrap()).formatter(Formatter::None)
}

fn of(text: &str) -> Builder {
    builder().header_contents("h.h", text)
}

fn text(builder: Builder) -> String {
    builder.generate().unwrap().to_string()
}

/// Without layout assertions, and what the built-in headers declare.
fn items(builder: Builder) -> String {
    text(builder.blocklist_file("<built-in>.*").layout_tests(false))
}

fn error(builder: Builder) -> String {
    builder.generate().unwrap_err().to_string()
}

#[test]
fn items_have_bindgens_names_and_types() {
    expect_file!["snapshots/names.rs.txt"].assert_eq(&items(of(NAMES)));
}

#[test]
fn a_header_from_a_windows_editor_gives_the_same() {
    let windows = format!("\u{feff}{}", NAMES.trim_end().replace('\n', "\r\n"));
    assert_eq!(text(of(&windows)), text(of(NAMES)));
}

#[test]
fn each_enum_style() {
    let header: String = "abcdef".chars().map(|name| format!("enum {name} {{ {name}0, {name}1 = 0 }};")).collect();
    let builder = of(&header).rustified_enum(".*").bitfield_enum("a").newtype_enum("b").newtype_global_enum("c");
    expect_file!["snapshots/enums.rs.txt"].assert_eq(&items(builder.constified_enum_module("d").blocklist_type("f")));
}

#[test]
fn lists_go_by_kind_and_a_blocked_type_is_only_named() {
    let header = "typedef struct stream { int fd; } FILE; struct info { FILE out; }; union secret { struct key { long bits[3]; } *own; struct stream s; };
        int info(struct info *), info_at(struct info *, union secret *), other(void);";
    let builder = of(header).allowlist_function("info.*").blocklist_function("info").blocklist_type("FILE");
    let builder = builder.opaque_type("secret").raw_line("use libc::FILE;");
    expect_file!["snapshots/lists.rs.txt"].assert_eq(&items(builder));
}

#[test]
fn a_constant_is_wrapped_only_in_the_newtypes_that_rust_sees() {
    let header = "typedef unsigned raw; typedef raw uint32_t; typedef uint32_t mask; static const mask ALL = 7;";
    let all = text(of(header).new_type_alias("raw|mask"));
    assert_eq!(all.lines().last(), Some("pub const ALL: mask = mask(7);"));
}

#[test]
fn a_glob_matches_nothing() {
    let builder = of("struct a; int f(void);").allowlist_function("f");
    assert_eq!(text(builder.clone().allowlist_type("*").blocklist_file("*.h")), text(builder));
}

#[test]
fn the_compilers_types_can_be_allowed_by_name() {
    let builder = of("#include <stdarg.h>\nint print(va_list);").allowlist_recursively(false).layout_tests(false);
    let builder = builder.allowlist_function("print").allowlist_type(".*va_list.*");
    expect_file!["snapshots/va_list.rs.txt"].assert_eq(&text(builder));
}

/// Changes one thing of each kind, and notes what it is told.
#[derive(Debug, Default)]
struct Busy(Rc<RefCell<Vec<String>>>);

impl ParseCallbacks for Busy {
    fn will_parse_macro(&self, name: &str) -> MacroParsingBehavior {
        if name == "COUNT" { MacroParsingBehavior::Ignore } else { MacroParsingBehavior::Default }
    }

    fn modify_macro(&self, name: &str, tokens: &mut Vec<Token>) {
        if name == "CAST" {
            tokens.retain(|token| matches!(token.kind, TokenKind::Identifier | TokenKind::Literal));
        }
    }

    fn int_macro(&self, name: &str, _: i64) -> Option<IntKind> {
        (name == "HIGH_BIT").then_some(IntKind::Int)
    }

    fn item_name(&self, item: ItemInfo<'_>) -> Option<String> {
        (item.name == "mode").then(|| "Mode".to_owned())
    }

    fn generated_name_override(&self, item: ItemInfo<'_>) -> Option<String> {
        (item.name == "match").then(|| "matches".to_owned())
    }

    fn enum_variant_name(&self, parent: Option<&str>, name: &str, _: EnumVariantValue) -> Option<String> {
        (parent == Some("enum mode")).then(|| name.to_lowercase())
    }

    fn enum_variant_behavior(
        &self,
        _: Option<&str>,
        name: &str,
        _: EnumVariantValue,
    ) -> Option<EnumVariantCustomBehavior> {
        (name == "SLOW").then_some(EnumVariantCustomBehavior::Hide)
    }

    fn add_derives(&self, info: &DeriveInfo<'_>) -> Vec<String> {
        Vec::from_iter((info.kind == TypeKind::Union).then(|| "Extra".to_owned()))
    }

    fn blocklisted_type_implements_trait(&self, _: &str, asked: DeriveTrait) -> Option<ImplementsTrait> {
        (asked == DeriveTrait::Copy).then_some(ImplementsTrait::Yes)
    }

    fn process_comment(&self, comment: &str) -> Option<String> {
        comment.lines().next().map(str::to_uppercase)
    }

    fn header_file(&self, path: &str) {
        self.0.borrow_mut().push(format!("header {}", Path::new(path).file_name().unwrap().display()));
    }

    fn include_file(&self, path: &str) {
        self.0.borrow_mut().push(format!("include {}", Path::new(path).file_name().unwrap().display()));
    }

    fn func_macro(&self, name: &str, body: &[&[u8]]) {
        self.0.borrow_mut().push(format!("{name} has {} tokens", body.len()));
    }
}

#[test]
fn callbacks_shape_single_items() {
    let builder =
        of(NAMES).parse_callbacks(Box::new(Busy::default())).rustified_enum("mode").blocklist_type("outer_inner");
    expect_file!["snapshots/callbacks.rs.txt"].assert_eq(&items(builder));
}

#[test]
fn files_are_found_and_told_of() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::create_dir(path("in clude")).unwrap();
    fs::write(path("in clude/inner.h"), "#define SUM(a, b) a + b\nextern int inner[SIZE];").unwrap();
    fs::write(path("main.h"), "#include <inner.h>\n#ifndef OFF\nextern int outer;\n#endif").unwrap();
    let (told, include) = (Busy::default(), path("in clude"));
    let notes = told.0.clone();
    let builder = builder()
        .header(path("main.h"))
        .clang_args(["-I", &include, "-USIZE", "-DSIZE=3", "-DOFF", "-U", "OFF", "-Wall"]);
    let all = text(builder.clone().parse_callbacks(Box::new(told)).depfile("out.rs", path("out.d")));
    assert_eq!(*notes.borrow(), ["header main.h", "include inner.h", "SUM(a,b) has 3 tokens"]);
    assert!(all.contains("c_int; 3usize]") && all.contains("outer"), "{all}");
    assert!(fs::read_to_string(path("out.d")).unwrap().ends_with("in\\ clude/inner.h") || cfg!(windows));
    assert!(!text(builder.allowlist_file(".*inner.h")).contains("outer"));
}

#[test]
fn arguments_reach_the_preprocessor() {
    let holds = |arguments: &str, condition: &str| {
        let header = format!("#if !({condition})\n#error no\n#endif");
        of(&header).clang_args(arguments.split(' ')).generate().unwrap_or_else(|error| panic!("{arguments}: {error}"));
    };
    holds("-Wp,-DA=2,-UB -Xclang -DC --define-macro=D=4", "A == 2 && C && D == 4");
    holds("-mavx2 -pthread", "__AVX2__ && __SSE4_1__ && _REENTRANT && !__FMA__");
    holds("-mavx512bw", "__AVX512BW__ && __AVX2__");
    holds("-march=x86-64", "__SSE2__ && !defined(__AES__)");
    holds("-march=x86-64-v3", "__AVX2__ && __SSE4_2__ && !defined(__AVX512F__)");
    holds("-march=haswell -D__AVX2__ -U__AVX512F__", "__AVX2__ && !defined(__AVX512F__) && __SSE2__ && !__ARM_NEON");
    holds("-O2", "__OPTIMIZE__ && !__NO_INLINE__");
    holds("-O2 -O0 -m32", "!__OPTIMIZE__ && __i386__");
    holds("-target x86_64-apple-darwin -arch arm64", "__aarch64__");
    holds(
        "--target=aarch64-apple-darwin -mmacosx-version-min=13.1",
        "__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__ == 130100",
    );
    holds(
        "--target=aarch64-apple-ios-sim -mios-simulator-version-min=16",
        "__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__ == 160000",
    );
    holds("-B /bin -cxx-isystem c++ -frandom-seed=x -fkeep-inline-functions -lz libz.a -arch arm64", "__x86_64__");
}

#[test]
fn a_macro_that_the_choice_of_a_processor_decides_is_never_guessed() {
    for (flag, test) in [
        ("-march=haswell", "#ifdef __AVX2__"),
        ("-march=native", "#if __AVX__"),
        ("-mno-sse2", "#if defined(__SSE2__)"),
    ] {
        let refusal = error(of(&format!("{test}\n#endif\nint run(void);")).clang_args(["--target=x86_64-linux", flag]));
        assert!(refusal.contains(flag) && refusal.contains("say so with `-D__"), "{refusal}");
    }
}

#[test]
fn static_functions_get_wrappers() {
    let folder = tempfile::tempdir().unwrap();
    let header =
        "static inline int (*pick(const int list[], void done(void)))(int) { return 0; }\nstatic void rest(void) {}";
    let rust = items(of(header).wrap_static_fns(true).wrap_static_fns_path(folder.path().join("new/wrappers")));
    let c = fs::read_to_string(folder.path().join("new/wrappers.c")).unwrap();
    expect_file!["snapshots/wrappers.txt"].assert_eq(&(rust + &c));
}

#[test]
fn cpp_has_bindgens_names() {
    let header = "namespace ocr { constexpr int kDots = 72; constexpr int kHidden = 1; enum { FIRST };
        enum Mode { LINE, WORD }; enum class Turn : char { Left }; struct Box { struct Point { wchar_t x; } corner; };
        extern \"C\" bool is_word(Mode mode); inline bool is_line(Mode mode) { return mode == LINE; } }";
    let cpp = || builder().header_contents("h.hpp", header).rustified_enum("ocr::Turn").blocklist_item("ocr::kHidden");
    expect_file!["snapshots/cpp.rs.txt"].assert_eq(&items(cpp()));
    assert_eq!(items(of(header).clang_args(["-x", "c++"])), items(builder().header_contents("h.hpp", header)));
    let short = items(cpp().disable_name_namespacing().allowlist_type("ocr::Mode"));
    assert!(short.contains("pub const Mode_LINE: Mode = 0;") && !short.contains("Turn"), "{short}");
}

#[test]
fn a_union_whose_layout_is_in_doubt_is_an_opaque_struct() {
    let text = items(of("union __attribute__((not_known)) u { int a; };"));
    assert!(text.contains("pub struct u {\n    _unused"), "{text}");
}

#[test]
fn a_file_is_read_for_its_macros_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.h");
    fs::write(&path, "#define WIDTH 3\n#pragma pack(1)\nint dropped(void);\n").unwrap();
    let header = "struct s { char c[WIDTH]; int n; }; enum { GCC = __GNUC__ * 100 + __GNUC_MINOR__ };";
    let text = items(of(header).clang_args(["-imacros", path.to_str().unwrap(), "-fgnuc-version=12.2.0"]));
    assert!(text.contains("; 3usize]") && text.contains("= 1202;"), "{text}");
    assert!(!text.contains("dropped") && !text.contains("packed"), "{text}");
    assert!(!items(of("#ifdef __GNUC__\nint gcc;\n#endif").clang_arg("-fgnuc-version=0")).contains("gcc"));
}

#[test]
fn what_cannot_be_honoured_is_named() {
    let errors = [
        error(builder()),
        error(builder().header("no such.h")),
        error(builder().header_contents("h.hpp", "").clang_arg("-std=c11")),
        error(builder().header_contents("h.hpp", "namespace a { enum b { c }; }").enable_cxx_namespaces()),
        error(of("").clang_args(["-x", "c++"]).wrap_static_fns(true)),
        error(of("").clang_arg("-std=c++17").conservative_inline_namespaces()),
        error(of("").clang_arg("-fgnuc-version=twelve")),
        error(of("").clang_arg("-fpack-struct")),
        error(of("").clang_arg("-fms-compatibility")),
        error(of("").clang_arg("-I")),
        error(of("").clang_arg("-ObjC")),
        error(of("").clang_args(["-include-pch", "h.pch"])),
        error(of("").clang_arg("other.h")),
        error(of("").flexarray_dst(true)),
        error(of("").emit_ir()),
        error(of("").allowlist_type("(")),
        error(of("").rust_edition(RustEdition::Edition2024)),
    ];
    expect_file!["snapshots/errors.txt"].assert_eq(&(errors.join("\n") + "\n"));
    let cpp = of("namespace a { class b; }").generate();
    assert!(matches!(cpp, Err(BindgenError::ClangDiagnostic(report)) if report.contains("C++")));
    assert!(of("").flexarray_dst(true).flexarray_dst(false).generate().is_ok());
}

#[test]
#[allow(deprecated)]
fn older_spellings_still_work() {
    let builder = of("int f(void);").parse_callbacks(Box::new(lockstep_bindgen::CargoCallbacks));
    let builder = builder.rust_target(RustTarget::Stable_1_64).rustfmt_bindings(false);
    assert_eq!(builder.command_line_flags()[..4], ["--rust-target", "1.64.0", "--formatter", "none"]);
    let mut written = Vec::new();
    builder.generate().unwrap().write(Box::new(&mut written)).unwrap();
    assert!(String::from_utf8(written).unwrap().contains("\nextern \"C\" {"));
    assert_eq!("1.80.0-nightly".parse::<RustTarget>().unwrap().to_string(), format!("1.79.{}", u64::MAX));
    assert!(RustTarget::stable(50, 0).is_err() && "2.0".parse::<RustTarget>().is_err());
}

#[test]
fn a_missing_rustfmt_leaves_the_text_as_it_is() {
    assert_eq!(text(of(NAMES).formatter(Formatter::Rustfmt).with_rustfmt("no such program")), text(of(NAMES)));
}

#[test]
fn deep_types_fit_the_callers_stack() {
    let aliases: String = (0..5000).map(|n| format!("typedef t{n} t{};", n + 1)).collect();
    let callbacks = format!("void f({}int{});", "void (*)(".repeat(60), ")".repeat(60));
    let header = format!("typedef int t0; {aliases} struct s {{ t5000 deep; int {}p; }}; {callbacks}", "*".repeat(250));
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    assert!(thread.spawn(move || text(of(&header))).unwrap().join().unwrap().contains("pub deep: t5000,"));
}

/// The layout assertions run as it compiles.
#[test]
#[cfg(all(target_endian = "little", not(windows)))]
fn awkward_records_compile_and_work_under_every_derive() {
    let plain = || lockstep_bindgen::builder().header_contents("h.h", RECORDS).formatter(Formatter::None);
    let derives = || plain().derive_default(true).derive_hash(true).derive_eq(true).derive_ord(true).impl_debug(true);
    let old = derives().rust_target(RustTarget::stable(64, 0).unwrap()).explicit_padding(true).use_core();
    let global = EnumVariation::NewType { is_bitfield: true, is_global: true };
    let moved = derives().derive_copy(false).default_enum_style(global);
    let dropped = moved.clone().default_non_copy_union_style(NonCopyUnionStyle::ManuallyDrop);
    for (builder, edition) in [(plain(), "2024"), (old, "2018"), (moved, "2021"), (dropped, "2021")] {
        let folder = tempfile::tempdir().unwrap();
        builder.generate().unwrap().write_to_file(folder.path().join("bindings.rs")).unwrap();
        fs::write(folder.path().join("main.rs"), include_str!("cases/use_records.rs")).unwrap();
        let built =
            Command::new("rustc").args(["main.rs", "--edition", edition]).current_dir(&folder).output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        assert!(Command::new(folder.path().join("main")).status().unwrap().success());
    }
}

#[test]
fn microsofts_extensions_need_no_microsoft_target() {
    let header =
        "struct inner { int x; };\nstruct outer { struct inner; __int32 y; };\n#if __GNUC__\n#define GNU 4\n#endif";
    let rust = of(header).clang_arg("-fms-extensions").generate().unwrap().to_string();
    assert!(rust.contains("offset_of!(outer, y) == 4") && rust.contains("pub const GNU: u32 = 4"), "{rust}");
}

#[test]
fn flags_from_cflags_pass_where_they_change_nothing() {
    let passes = |flags: &str| of("").clang_args(flags.split(' ')).generate().is_ok();
    assert!(passes("--sysroot= -s -specs=nano.specs -mcx16 -mfpmath=sse -mno-ms-bitfields -fopenmp=libomp"));
    assert!(passes("--target=riscv32imc-unknown-none-elf -mabi=ilp32 -mstrict-align"));
    assert!(!passes("--target=aarch64-unknown-linux-gnu -mabi=ilp32") && !passes("-mms-bitfields"));
}

#[test]
fn a_typedef_that_an_enum_replaces_is_the_type_in_its_module() {
    let header = "typedef int status;\nstatus open_thing(void);\n\
        /** <div rustbindgen replaces=\"status\"></div> */\ntypedef enum { OK, FAILED } strict_status;";
    let rust = of(header).constified_enum_module(".*").generate().unwrap().to_string();
    assert!(rust.contains("open_thing() -> status::Type"), "{rust}");
}
