# libOpenCL.a is the library as host programs link it. They may use any name of their own, as they may beside a native
# driver, so our objects are merged and their symbols hidden. Two stay apart: escape.c may be replaced, and
# proxying.c replaces a part of libc.
set(all_objects "$<TARGET_OBJECTS:wasmcl>;$<TARGET_OBJECTS:wasmcl_compiler>")
set(apart "/(escape|proxying)\\.c\\.")
add_custom_command(
  TARGET wasmcl POST_BUILD
  COMMAND ${CMAKE_C_COMPILER} -r "$<FILTER:${all_objects},EXCLUDE,${apart}>" -o opencl.o
  COMMAND ${WASMCL_NODE} ${CMAKE_CURRENT_LIST_DIR}/hide-symbols.mjs opencl.o
  COMMAND ${CMAKE_AR} rcs libOpenCL.a opencl.o "$<FILTER:${all_objects},INCLUDE,${apart}>"
  VERBATIM COMMAND_EXPAND_LISTS)
