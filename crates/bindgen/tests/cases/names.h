#include <stddef.h>
#include <stdint.h>

#define COUNT 4
#define NEGATIVE (-COUNT)
#define HIGH_BIT (1 << 31)
#define ALL_BITS (~0U)
#define WIDE 0x100000000
#define RATIO 1.1f
#define LETTER 'a'
#define TEXT "a\"b" "c"
#define CAST ((int)3)
#define AFTER_CAST (CAST + 1)
#define TOO_EARLY GONE
#define PAST_INT (1 << 40)
#define FOUR_LETTERS 'abcd'
#define WIDE_TEXT L"w"
#define GONE 1
#undef GONE

enum { FREE };
/** Ends with a quote " and has code:

    run(me); */
enum mode { FAST, SLOW, DEFAULT_MODE = FAST };
typedef enum mode mode_t;
typedef struct handle handle;
typedef int callback(void *, int type);

struct outer {
    union { int number; float real; };
    struct inner { char text[40]; } named;
    enum { INSIDE } kind;
    callback *done;
    uint8_t rest[];
};

static const uint16_t PORT = 80;
const long FIRST = 1 << SLOW, BOTH = FIRST | 1;
extern const char version[];
int match(handle *self, mode_t, const int values[3], ...);
size_t strlen(const char *);
long double precise(void);
static inline int twice(int value) { return 2 * value; }
