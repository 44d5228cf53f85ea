file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS compiler/*.c)
add_library(wasmcl_compiler OBJECT ${compiler_sources})
include(compiler/builtins/builtins.cmake OPTIONAL)
include(compiler/driver/driver.cmake)
include(compiler/spirv/spirv.cmake)

if(NOT EMSCRIPTEN)
  include(tests/analysis/analysis.cmake OPTIONAL)
endif()
