struct packet {
    unsigned char version : 3;
    int delta : 11;
    _Bool urgent : 1;
    unsigned long long sequence : 41;
    short last : 7;
};

#ifdef SAMPLE
struct packet sample = {5, -700, 1, 0x123456789ab, -2};
#endif
