/* On x86-64 Linux clang ignores these keywords, so all three are plain C functions. */
typedef int __stdcall tick_handler(int count);
int __cdecl tick_listen(tick_handler *handler);
int __fastcall tick_count(void);
