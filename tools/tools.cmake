# Native programs for working on the compiler.
add_executable(wasmcl-compiler tools/compiler.c tools/files.c)
target_link_libraries(wasmcl-compiler PRIVATE wasmcl_compiler m)
target_link_options(wasmcl-compiler PRIVATE -no-pie -Wl,--unresolved-symbols=ignore-all)
