file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.c devices/*.c)
add_library(wasmcl STATIC ${runtime_sources} $<TARGET_OBJECTS:wasmcl_compiler>)
target_include_directories(wasmcl SYSTEM PUBLIC ${WASMCL_OPENCL_HEADERS})
target_include_directories(wasmcl PUBLIC runtime/include)
target_compile_definitions(wasmcl PUBLIC CL_TARGET_OPENCL_VERSION=310)

include(${CMAKE_CURRENT_LIST_DIR}/emscripten/patches.cmake)
