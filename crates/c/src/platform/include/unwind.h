/* The types that other headers take from it. The exception's layout differs between unwinders, and is left open. */
#ifndef __CLANG_UNWIND_H
#define __CLANG_UNWIND_H
#include <stdint.h>
typedef uintptr_t _Unwind_Word, _Unwind_Ptr, _Unwind_Internal_Ptr;
typedef intptr_t _Unwind_Sword;
typedef uint64_t _Unwind_Exception_Class;
struct _Unwind_Context;
typedef struct _Unwind_Exception _Unwind_Exception;
typedef enum {
    _URC_NO_REASON,
    _URC_FOREIGN_EXCEPTION_CAUGHT,
    _URC_FATAL_PHASE2_ERROR,
    _URC_FATAL_PHASE1_ERROR,
    _URC_NORMAL_STOP,
    _URC_END_OF_STACK,
    _URC_HANDLER_FOUND,
    _URC_INSTALL_CONTEXT,
    _URC_CONTINUE_UNWIND
} _Unwind_Reason_Code;
typedef enum {
    _UA_SEARCH_PHASE = 1,
    _UA_CLEANUP_PHASE = 2,
    _UA_HANDLER_FRAME = 4,
    _UA_FORCE_UNWIND = 8,
    _UA_END_OF_STACK = 16
} _Unwind_Action;
typedef _Unwind_Reason_Code (*_Unwind_Trace_Fn)(struct _Unwind_Context *, void *);
#endif
