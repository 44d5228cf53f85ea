# Packs the templates into the table that library.c includes.
find_program(WASMCL_NODE node REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(GLOB_RECURSE builtin_templates CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cl)
file(GLOB builtin_packer ${CMAKE_CURRENT_LIST_DIR}/pack/*.js)
set(builtin_table ${PROJECT_BINARY_DIR}/generated/library_table.h)
add_custom_command(
  OUTPUT ${builtin_table}
  COMMAND ${WASMCL_NODE} ${CMAKE_CURRENT_LIST_DIR}/pack/main.js ${builtin_table} ${builtin_templates}
  DEPENDS ${builtin_templates} ${builtin_packer}
  VERBATIM)
target_sources(wasmcl_compiler PRIVATE ${builtin_table})
target_include_directories(wasmcl_compiler PRIVATE ${PROJECT_BINARY_DIR}/generated)

if(NOT EMSCRIPTEN)
  add_executable(compile-builtins EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/builtins/compile_builtins.c)
  target_link_libraries(compile-builtins PRIVATE wasmcl_compiler m)
endif()
