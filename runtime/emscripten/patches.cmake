# The one change that wasmcl makes to Emscripten's C library; patches.js has those to its JavaScript.

# Before 5.0.5, Emscripten answers a thread's system call by unlocking a mutex and then signalling a condition on that
# thread's stack, which the thread may have reused by then. A copy with the two swapped is linked ahead of libc's.
set(system_library ${EMSCRIPTEN_ROOT_PATH}/system/lib)
file(READ ${system_library}/pthread/proxying.c proxying)
string(REGEX REPLACE "(pthread_mutex_unlock\\(&ctx->sync.mutex\\);)([ \r\n]+)(pthread_cond_signal\\(&ctx->sync.cond\\);)"
                     "\\3\\2\\1" mended "${proxying}")
if(NOT mended STREQUAL proxying)
  file(CONFIGURE OUTPUT proxying.c CONTENT "${mended}" @ONLY)
  set(libc_headers libc/musl/src/internal libc/musl/src/include libc/musl/include libc pthread)
  list(TRANSFORM libc_headers PREPEND ${system_library}/)
  set_source_files_properties(${PROJECT_BINARY_DIR}/proxying.c PROPERTIES INCLUDE_DIRECTORIES "${libc_headers}"
                              COMPILE_OPTIONS "-w;-fno-sanitize=all;-D_XOPEN_SOURCE=700")
  target_sources(wasmcl PRIVATE ${PROJECT_BINARY_DIR}/proxying.c)
elseif(EMSCRIPTEN_VERSION VERSION_LESS 5.0.5)
  message(FATAL_ERROR "wasmcl does not fit Emscripten ${EMSCRIPTEN_VERSION}, whose proxying.c it cannot mend. "
                      "Take this emcc off PATH, and wasmcl uses the version that it was tested with.")
endif()
