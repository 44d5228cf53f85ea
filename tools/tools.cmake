# Native programs for working on the compiler.
option(WASMCL_FUZZ "Build the libFuzzer targets, with Clang, in place of the command" OFF)

if(WASMCL_FUZZ)
  set(fuzz_flags -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(wasmcl_compiler PRIVATE ${fuzz_flags})
  foreach(input source spirv container)
    add_executable(fuzz-${input} tools/fuzz/${input}.c tools/fuzz/exercise.c)
    target_compile_options(fuzz-${input} PRIVATE ${fuzz_flags})
    target_link_libraries(fuzz-${input} PRIVATE wasmcl_compiler m ${fuzz_flags})
  endforeach()
  return()
endif()

add_executable(wasmcl-compiler tools/compiler.c tools/files.c)
target_link_libraries(wasmcl-compiler PRIVATE wasmcl_compiler m)
