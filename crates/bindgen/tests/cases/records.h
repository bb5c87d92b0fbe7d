enum level { LOW, HIGH };
struct flags { unsigned low : 3; int sign : 4; _Bool on : 1; unsigned : 2; enum level level : 1; unsigned long long wide : 40; };
union either { unsigned bits : 20; unsigned char few : 1; float real; };
struct __attribute__((aligned(16))) aligned { int value; };
struct __attribute__((packed)) packed { char tag; struct aligned inner; };
struct __attribute__((packed)) message { char kind; int length; char body[]; };
struct envelope { int to; struct message message; };
union tail { struct message message; int raw; };
struct callbacks { void (*done)(int); double weight; char name[64]; };

/* Names that a helper might have used for a parameter. */
enum { val, this, f, index, low, other, storage };
