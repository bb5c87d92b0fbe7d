// Compares the two generated_enum_converters.h, which the compiler is given as UPSTREAM and OURS, on every number.
#include <iostream>
#include <stdexcept>

#define aot_inductor upstream
#include UPSTREAM
#undef aot_inductor
#include OURS

// These are in the compiled library, which is for another platform.
namespace c10::detail {
void torchCheckFail(const char*, const char*, uint32_t, const std::string& message) { throw std::runtime_error(message); }
void torchCheckFail(const char*, const char*, uint32_t, const char* message) { throw std::runtime_error(message); }
}  // namespace c10::detail

int converted = 0;

template <typename T> std::string outcome(T (*convert)(int), int number) {
  try {
    const int value = static_cast<int>(convert(number));
    ++converted;
    return std::to_string(value);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

template <typename T> void compare(T (*upstream)(int), T (*ours)(int)) {
  for (int number = -2; number < 256; ++number) {
    const auto expected = outcome(upstream, number), found = outcome(ours, number);
    if (expected != found) throw std::logic_error(std::to_string(number) + " gives " + found + ", not " + expected);
  }
}

int main() {
  compare(torch::upstream::convertSerializedScalarType, torch::aot_inductor::convertSerializedScalarType);
  compare(torch::upstream::convertSerializedLayout, torch::aot_inductor::convertSerializedLayout);
  compare(torch::upstream::convertSerializedMemoryFormat, torch::aot_inductor::convertSerializedMemoryFormat);
  std::cout << converted / 2;
}
