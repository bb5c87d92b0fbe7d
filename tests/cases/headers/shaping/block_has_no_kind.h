/* Blocking the function `info` keeps `struct info`. */
struct info { int size; };
int info(struct info *out);
int info_at(int fd, struct info *out);
