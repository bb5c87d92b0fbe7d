/* Attributes that no binding can honour leave their declaration out, and one that is not known is a warning. */
struct __attribute__((scalar_storage_order("big-endian"))) wire { int length; };
struct __attribute__((scalar_storage_order("little-endian"))) native { int length; };
int imported(void) __attribute__((import_module("env"), import_name("other")));
typedef int (__attribute__((preserve_most)) *hook)(int);
int odd(void) __attribute__((frobnicate(1, 2), cold)), odd_too(void) __attribute__((frobnicate));
int plain(int) __attribute__((overloadable)) __asm__("plain_int");
