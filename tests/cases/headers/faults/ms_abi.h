/* `ms` and `ms_cb` are `extern "win64"`, and `must` is `#[must_use]`. */
int __attribute__((ms_abi)) ms(int);
typedef int (__attribute__((ms_abi)) *ms_cb)(int);
__attribute__((warn_unused_result)) int must(void);
