# libOpenCL.a and libOpenCL-unthreaded.a are the library as host programs link it. They may use any name of their own, as
# they may beside a native driver, so our objects are merged and their symbols hidden. Some stay apart: escape.c may be
# replaced, proxying.c replaces a part of libc, and the rest are linked only into a program that needs them.
set(porting ${CMAKE_CURRENT_LIST_DIR})
set(apart "/(escape|proxying|dlfcn|openmp|random|posix_random|served_files|without_threads)\\.c\\.")

file(STRINGS ${WASMCL_OPENCL_HEADERS}/CL/cl.h core_functions REGEX "^ *cl[A-Za-z0-9]+\\(")
string(REGEX MATCHALL "(^|;) *cl[A-Za-z0-9]+\\(" core_functions "${core_functions}")
string(REGEX REPLACE "[; ]*(cl[A-Za-z0-9]+)\\(" "FUNCTION(\\1),\n" core_functions "${core_functions}")
file(CONFIGURE OUTPUT generated/core_functions.h CONTENT "${core_functions}" @ONLY)

# The compiler uses no threads, so its objects serve both.
function(add_objects name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE ${WASMCL_OPENCL_HEADERS} ${PROJECT_BINARY_DIR}/generated)
  target_include_directories(${name} PRIVATE runtime/include)
  target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=310)
  if(name MATCHES unthreaded)
    get_target_property(options ${name} COMPILE_OPTIONS)
    list(REMOVE_ITEM options -pthread)
    set_target_properties(${name} PROPERTIES COMPILE_OPTIONS "${options}")
  endif()
endfunction()

file(GLOB linux_sources CONFIGURE_DEPENDS ${porting}/linux/*.c)
add_objects(wasmcl_for_programs ${linux_sources} ${porting}/page/served_files.c)
add_objects(wasmcl_unthreaded_runtime ${runtime_sources})
add_objects(wasmcl_unthreaded_start ${porting}/page/without_threads.c)

function(add_archive name)
  set(targets wasmcl_compiler wasmcl_for_programs ${ARGN})
  list(TRANSFORM targets REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_custom_command(
    OUTPUT lib${name}.a
    COMMAND ${CMAKE_C_COMPILER} ${abi_flags} -r "$<FILTER:${objects},EXCLUDE,${apart}>" -o ${name}.o
    COMMAND ${WASMCL_NODE} ${porting}/hide-symbols.mjs ${name}.o
    COMMAND ${CMAKE_COMMAND} -E rm -f ${name}.a
    COMMAND ${CMAKE_AR} rcs ${name}.a ${name}.o "$<FILTER:${objects},INCLUDE,${apart}>"
    COMMAND ${CMAKE_COMMAND} -E rename ${name}.a lib${name}.a
    DEPENDS ${targets} ${objects} ${porting}/hide-symbols.mjs
    VERBATIM COMMAND_EXPAND_LISTS)
  add_custom_target(${name} DEPENDS lib${name}.a)
endfunction()

add_archive(OpenCL wasmcl)
add_archive(OpenCL-unthreaded wasmcl_unthreaded_runtime wasmcl_unthreaded_start)
