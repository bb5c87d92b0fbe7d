/* Conventions and symbols. Each target honours some of the conventions, and ignores the rest. */
#include <stdarg.h>
struct pair { int first; char second; };
int __stdcall popped(char tag, long long whole, struct pair pair);
int __fastcall in_registers(int a, int b);
int __cdecl plain(void);
int __stdcall variadic(const char *format, ...);
void *__stdcall returns_pointer(int size);
int (__stdcall *returns_callback(int which))(double);
int __stdcall (*popped_returns_callback(int which))(double);
typedef int (__stdcall *callback)(void *context);
int takes_callback(int (__stdcall *)(int), callback named);
int __attribute__((ms_abi)) microsoft(int);
int __attribute__((sysv_abi)) system_v(int);
int with_list(const char *format, va_list list);
struct holds_list { char tag; va_list list; };
int labelled(void) __asm__("_other$VARIANT");
int __stdcall labelled_exactly(int) __asm__("exact");
#ifndef _MSC_VER
typedef struct { int x; } untagged;
int clamp(int value) __attribute__((overloadable));
double clamp(double value) __attribute__((overloadable));
int clamp(const struct pair *, struct pair *, const struct pair *, untagged, ...) __attribute__((overloadable));
int clamp(void (*)(char **, const char *), char **, unsigned long (*)[3]) __attribute__((overloadable));
#endif
