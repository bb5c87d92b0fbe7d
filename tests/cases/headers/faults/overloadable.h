/* Two functions, `_Z5clampi` and `_Z5clampd`. The JSON lists both, and the bindings warn of both. */
int clamp(int value) __attribute__((overloadable));
double clamp(double value) __attribute__((overloadable));
