#pragma once
#include <cstdint>

#define AOTI_TORCH_SUCCESS 0
#define AOTI_TORCH_FAILURE 1

extern "C" {
struct Tensor;
using TensorHandle = Tensor *;
int32_t aoti_torch__rank(TensorHandle tensor, int64_t *rank);
}
