add_library(wasmcl_bridge STATIC web/bridge/bridge.c)
target_link_libraries(wasmcl_bridge PRIVATE wasmcl)

# The library and the bridge once more, without threads. The compiler uses none, so its objects serve both.
add_library(wasmcl_unthreaded STATIC web/bridge/bridge.c ${runtime_sources} $<TARGET_OBJECTS:wasmcl_compiler>)
target_link_libraries(wasmcl_unthreaded PRIVATE wasmcl)
get_target_property(unthreaded_options wasmcl_unthreaded COMPILE_OPTIONS)
list(REMOVE_ITEM unthreaded_options -pthread)
set_target_properties(wasmcl_unthreaded PROPERTIES COMPILE_OPTIONS "${unthreaded_options}")
