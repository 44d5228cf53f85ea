# Khronos's SPIRV-Headers, which `npm run build` gathers beside the OpenCL ones.
find_path(WASMCL_SPIRV_HEADERS spirv/unified1/spirv.h HINTS ${WASMCL_OPENCL_HEADERS} ${PROJECT_SOURCE_DIR}/dist/include
          REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(GLOB spirv_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
set_source_files_properties(${spirv_sources} PROPERTIES COMPILE_OPTIONS "-isystem${WASMCL_SPIRV_HEADERS}")
