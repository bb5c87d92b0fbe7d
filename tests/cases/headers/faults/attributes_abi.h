/* `pick` returns a pointer. `g` and `h` take the union, since compilers ignore the attribute on it. `sized` and `ocl`
   are left out: clang passes a hidden size, or uses another convention. */
void (__attribute__((noreturn)) *pick(int))(void);
typedef union { float f; int i; } __attribute__((transparent_union)) V;
typedef union { char c; long l; } __attribute__((transparent_union)) W;
int g(V v);
long h(W w);
long sized(void *const p __attribute__((pass_object_size(0))), int n);
int __attribute__((intel_ocl_bicc)) ocl(int);
