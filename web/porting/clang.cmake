option(WASMCL_LP64 "long, size_t and pointers have 64 bits, in a module that is lowered to wasm32" OFF)
if(WASMCL_LP64)
  # Without SIMD, since Binaryen cannot lower its loads and stores of single lanes.
  set(abi_flags -sMEMORY64=2)
else()
  add_compile_options(-msimd128)
endif()

# emcc takes longer to start than Clang takes to compile a file, so Clang is called directly, with emcc's flags.
# A wrapper such as ccache would come out among them, so it is put in front here.
execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=EM_COMPILER_WRAPPER ${CMAKE_C_COMPILER} --cflags
                        -sSUPPORT_LONGJMP=wasm ${abi_flags}
                OUTPUT_VARIABLE emcc_flags OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config LLVM_ROOT
                OUTPUT_VARIABLE llvm_root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "<CMAKE_C_COMPILER>" "$ENV{EM_COMPILER_WRAPPER} \"${llvm_root}/clang\" ${emcc_flags}"
               CMAKE_C_COMPILE_OBJECT "${CMAKE_C_COMPILE_OBJECT}")
