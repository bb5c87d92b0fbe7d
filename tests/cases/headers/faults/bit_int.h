/* `struct frame` is 8 bytes with `channel` at 4. `sample_negate` is left out, and `frame_count` is bound. */
typedef _BitInt(20) sample;
struct frame { sample value; char channel; };
sample sample_negate(sample value);
int frame_count(const struct frame *first);
