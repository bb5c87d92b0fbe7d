/* What C23 adds. `cargo xtask conformance --full c23` compares the values and layouts with GCC 15's. */
#include <stddef.h>
#if true && !false
#define TRUTH 1'000
#endif
#if 0
1'0 /* A separator opens no character constant, so this comment hides the next line.
#else
*/
#endif
#if __has_c_attribute(gnu::packed) && __has_c_attribute(nodiscard) && !__has_c_attribute(packed)
#define PACKED [[gnu::packed]]
#endif
#define YES true
#define LETTER u8'\xff'
#define MASK 0b1010'1010
#define NULL_BYTES sizeof(nullptr)
constexpr int LIMIT = 0x7f'ff;
static constexpr auto INFERRED = 5ul;
static_assert(LIMIT == 32767);
static const unsigned char LOGO[] = {
#embed "keywords.h"
};
struct PACKED tight { char tag; int number; };
struct [[packed]] unscoped { char tag; int number; };
struct [[acme::packed]] foreign { char tag; int number; };
struct aligned { bool flag; alignas(16) char first; alignas(long) char second; char sized[alignof(int)]; nullptr_t none; };
enum small : unsigned char { ONE = 1 };
enum mixed { LOW = 1, HIGH = 0x1'0000'0000 };
extern const volatile int source;
extern typeof_unqual(source) copy;
extern thread_local int mine;
[[nodiscard("why")]] bool ready();
[[noreturn]] void stop(...);
int length [[deprecated]] (const char *text [[maybe_unused]]);
[[]];
