"""C's integer types, with the bits that each has on every target."""

INTEGERS = {
    "_Bool": 1,
    "signed char": 8,
    "unsigned char": 8,
    "short": 16,
    "unsigned short": 16,
    "int": 32,
    "unsigned": 32,
    "long": 32,
    "long long": 64,
    "unsigned long long": 64,
}
