add_library(wasmcl_bridge STATIC web/bridge/bridge.c)
target_link_libraries(wasmcl_bridge PRIVATE wasmcl)
