// A C API in each of the C++ spellings that are read, beside C++ that is not.
#pragma once
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#define OCR_API extern "C" __attribute__((visibility("default")))
#define OCR_LAST_MODE static_cast<int>(ocr::Mode::Page)
#define OCR_BOX_BYTES sizeof(ocr::Box)

constexpr int kDots = 1;

namespace ocr {

/// Dots per inch.
constexpr int kDots = 72;
inline constexpr std::uint64_t kMask{~std::uint64_t(0) >> 1};
const double kScale = kDots / 2.0, kGlobalDots = ::kDots;
constexpr auto kTwice = 2u * kDots;
constexpr auto kLetter = 'a';
constexpr const char *kName = "ocr";
constexpr char kRaw[] = R"x(a " and a } )x";
constexpr bool kIsWide = sizeof(wchar_t) > 1;

enum Level { LINE, WORD = LINE + 4 };
enum class Mode : std::uint8_t { Line, Word = 7, Page = Word + 1 };
enum struct Turn { Line = -1, Left = int(Mode::Word) };
enum class Handle : std::uintptr_t {};
constexpr Mode kDefault = Mode::Word;
constexpr auto kAuto = Mode::Word;

struct Box {
    enum Side { LEFT, RIGHT };
    struct Point { std::int16_t x, y; };
    using Count = unsigned char;
    static constexpr int kCorners = 4;

    Point corners[kCorners];
    Side side = LEFT;
    Count count{};
    bool is_set : 1;
    union { float weight; Mode mode; };
    void (*on_move)(Box *, const Point &) noexcept;

    int width() const { return corners[1].x - corners[0].x; }
    bool operator==(const Box &other) const;
    static Box unit();
    friend void swap(Box &, Box &) {}
};
static_assert(sizeof(Box::Point) == 4, "two numbers");

#pragma pack(push, 1)
struct Wire { char tag; long long value; };
#pragma pack(pop)

inline namespace v2 {
namespace detail { struct Point { double x; }; }
}
namespace d = detail;
using Far = d::Point;
using Callback = int (*)(Level, void *);
using Names = std::vector<std::string>;

class Engine {
public:
    enum class State { Idle, Busy };
    Engine() : pages_{0}, name_("x") {}
    virtual ~Engine() = default;

private:
    int pages_;
    std::string name_;
};
struct Owner { Owner(const Owner &); int *data; };
struct Derived : Box { int more; };
struct Empty {};
struct alignas(kTwice / 9) Aligned { char c; };
struct Holder { std::string text; };
template <typename T, int N = (1 > 0)> struct Pair { T first, second; };
template <typename T> T largest(T a, T b) { return a > b ? a : b; }

inline bool is_word(Mode mode) { return mode == Mode::Word; }
int scale(int);
int scale(double);
extern int pages;

extern "C" int ocr_in_namespace(Level level);

}  // namespace ocr

using namespace ocr::detail;
using ocr::Box;
typedef int handler(int);
handler mangled_by_typedef;

OCR_API ocr::Mode ocr_next(ocr::Mode mode, bool wraps = true) noexcept;

extern "C" {
struct Session;
using SessionHandle = Session *;
extern std::size_t ocr_calls;

[[nodiscard]] std::int32_t ocr_width(const Box &box);
Box::Point ocr_corner(Box box, Box::Side side);
double ocr_far(Point point);
long long ocr_unwire(ocr::Wire wire);
SessionHandle ocr_open(ocr::Engine *engine, const ocr::Names *names, ocr::Pair<int> *pair, std::FILE *log);
ocr::Engine::State ocr_state();
int ocr_visit(ocr::Callback callback, void *data);
int ocr_by_value(ocr::Pair<float> pair);
int &ocr_counter();
extern "C++" int ocr_mangled(int);
}
