add_executable(check-ranges EXCLUDE_FROM_ALL tests/analysis/check_ranges.c)
add_executable(check-kernels EXCLUDE_FROM_ALL tests/analysis/check_kernels.c tools/files.c)
target_link_libraries(check-ranges PRIVATE wasmcl_compiler m)
target_link_libraries(check-kernels PRIVATE wasmcl_compiler m)
