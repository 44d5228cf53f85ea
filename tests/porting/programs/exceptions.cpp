// The compiler leaves a failed build by longjmp, which has to work beside each of Emscripten's exception modes.
#include "run.h"

#include <stdexcept>

int main() {
  print_answer("#error stop\nkernel void answer(", "");
#ifdef __cpp_exceptions
  try {
    throw std::runtime_error("thrown");
  } catch (const std::exception &error) {
    printf("caught %s\n", error.what());
  }
#endif
  print_answer("kernel void answer(global int *out) { *out = 42; }", "");
}
