# Ready code in a binary serves only the compiler that made it, which a hash of its sources identifies.
if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE sources ${COMPILER}/*.c ${COMPILER}/*.h ${COMPILER}/*.cl ${COMPILER}/*.js)
  foreach(source IN LISTS sources)
    file(SHA256 ${source} hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 identity ${hashes})
  file(WRITE ${OUTPUT} "const char wcl_compiler_identity[] = \"${identity}\";\n")
  return()
endif()

file(GLOB_RECURSE identified_sources CONFIGURE_DEPENDS compiler/*.c compiler/*.h compiler/*.cl compiler/*.js)
set(compiler_identity ${PROJECT_BINARY_DIR}/generated/compiler_identity.c)
add_custom_command(
  OUTPUT ${compiler_identity}
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=${PROJECT_SOURCE_DIR}/compiler -DOUTPUT=${compiler_identity} -P
          ${CMAKE_CURRENT_LIST_FILE}
  DEPENDS ${identified_sources}
  VERBATIM)
target_sources(wasmcl_compiler PRIVATE ${compiler_identity})
