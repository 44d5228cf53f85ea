# Natively this builds the compiler and its tools. Under Emscripten it also builds the runtime and the devices.
cmake_minimum_required(VERSION 3.20)
project(wasmcl C)

set(WASMCL_OPENCL_HEADERS "" CACHE PATH "The folder that holds Khronos's CL/cl.h")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Constant folding has to round as the kernels do.
add_compile_options(-Wall -Wextra -Werror -ffp-contract=off)
include_directories(${PROJECT_SOURCE_DIR})
if(EMSCRIPTEN)
  add_compile_options(-pthread)
  include(web/porting/clang.cmake)
endif()

# Each folder describes its own targets.
include(compiler/compiler.cmake)
if(EMSCRIPTEN)
  include(runtime/runtime.cmake)
  include(web/porting/porting.cmake)
  include(web/web.cmake OPTIONAL)
else()
  include(tools/tools.cmake OPTIONAL)
endif()
