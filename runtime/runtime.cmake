file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.c devices/*.c)
add_library(wasmcl STATIC ${runtime_sources} $<TARGET_OBJECTS:wasmcl_compiler>)
target_include_directories(wasmcl SYSTEM PUBLIC ${WASMCL_OPENCL_HEADERS})
target_include_directories(wasmcl PUBLIC runtime/include)
target_compile_definitions(wasmcl PUBLIC CL_TARGET_OPENCL_VERSION=310)

# What every launch runs is built for speed, where the objects are not also those of the JavaScript API's download.
if(WASMCL_LP64)
  set(for_each_launch analysis/formula.c analysis/range.c contain/launch.c kernel/specialization.c)
  list(TRANSFORM for_each_launch PREPEND compiler/)
  file(GLOB_RECURSE launch_sources CONFIGURE_DEPENDS runtime/*.c devices/wasm-threads/*.c)
  set_property(SOURCE ${launch_sources} ${for_each_launch} APPEND PROPERTY COMPILE_OPTIONS -O2)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/emscripten/patches.cmake)
