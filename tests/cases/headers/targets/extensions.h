/* What the compilers of Windows and of Apple add to C. */
#ifdef _MSC_VER
#define PACKED(declaration) __pragma(pack(push, 1)) declaration __pragma(pack(pop))
PACKED(struct tight { char tag; unsigned __int64 whole; __int16 half; };)
__declspec(align(32)) struct before { __int8 tag; };
struct __declspec(align(16)) between { __int32 number; };
typedef __declspec(align(16)) struct { char tag; } named;
#pragma pack(push, 2)
struct keeps_alignment { char tag; struct between inner; __declspec(align(8)) char last; };
#pragma pack(pop)
struct base { int id; };
typedef struct { short kind; } mixin;
struct derived { struct base; mixin; struct inline_tag { char flag; }; long own; };
/* Only later releases of clang honour `__ptr32` on ARM. */
#ifndef _M_ARM64
struct pointers { char tag; void *__ptr32 narrow; void *__ptr64 wide; int __unaligned *loose; };
#endif
typedef struct base plain, __unaligned *loose, const *constant;
#define HIDDEN /##/
union variant {
    HIDDEN long long hidden;
    char first[];
    short second[];
    int whole;
};
enum later;
struct holds_later { enum later value; };
__declspec(dllimport noreturn) void __cdecl stop(size_t code);
__declspec(deprecated("old")) __declspec(restrict) void *_cdecl grab(__w64 unsigned size);
__forceinline int twice(int value) { return 2 * value; }
static_assert(sizeof(long) == 4, "LLP64");
#define SIZED 5i64
#define SIZED_UNSIGNED 0xffui8
#endif

#ifdef __APPLE__
_Pragma("clang assume_nonnull begin")
typedef void (^handler)(int status, const char *_Nullable why);
struct job { char tag; handler done; void (^_Nullable inline_block)(void); };
void run(int (^__attribute__((noescape)) work)(long), handler _Nonnull done)
    __attribute__((availability(macos, introduced = 10.6, deprecated = 10.15.1, message = "no")));
_Pragma("clang assume_nonnull end")
#pragma options align=packed
struct tight { char tag; long whole; };
#pragma options align=reset
struct loose { char tag; long whole; };
#endif
