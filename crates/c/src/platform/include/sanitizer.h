/* What other headers take from the sanitizers' interfaces, as it is without a sanitizer. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
