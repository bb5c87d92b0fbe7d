/* With `FILE` blocked, neither it nor `struct _IO_FILE` is defined, so that `use libc::FILE;` can supply it. */
#include <stdio.h>
void log_to(FILE *out);
