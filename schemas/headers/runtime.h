/* The C interface of a small tensor runtime. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include <stddef.h>

#define RT_MAX_RANK 8
/** Stands for a dimension that is not known yet. */
#define RT_ANY_SIZE ((size_t)-1)

/** The type of a tensor's elements. */
typedef enum { RT_FLOAT32, RT_FLOAT16, RT_INT8 } rt_dtype;

/** Elements in row-major order. */
typedef struct {
    void *data;
    size_t shape[RT_MAX_RANK];
    unsigned rank : 4;
    unsigned owns_data : 1; /**< Whether the runtime frees `data`. */
    rt_dtype dtype;
} rt_tensor;

typedef struct rt_graph rt_graph;

/** Loads a stored graph, or gives null. */
rt_graph *rt_load(const char *path);

/** Runs a graph, and calls `on_output` with each result. */
int rt_run(rt_graph *graph, const rt_tensor *inputs, size_t count, void (*on_output)(const rt_tensor *output));

#endif
