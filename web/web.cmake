add_library(wasmcl_bridge STATIC web/bridge/bridge.c)
target_link_libraries(wasmcl_bridge PRIVATE wasmcl)

add_objects(wasmcl_unthreaded_bridge web/bridge/bridge.c)
add_library(wasmcl_unthreaded STATIC $<TARGET_OBJECTS:wasmcl_unthreaded_bridge>
                                     $<TARGET_OBJECTS:wasmcl_unthreaded_runtime> $<TARGET_OBJECTS:wasmcl_compiler>)
