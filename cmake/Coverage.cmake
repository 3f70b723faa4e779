# `armature-coverage` is the tool with its own, instrumented copy of the planners and emitters.
# A program's definitions override those of its shared libraries, so nothing else is built twice.
get_target_property(measured Armature SOURCES)
list(FILTER measured INCLUDE REGEX "/lib/(Kernels|Fuse|Select|Emit)/")
get_target_property(tool_sources armature SOURCES)
list(TRANSFORM tool_sources PREPEND ${PROJECT_SOURCE_DIR}/tools/armature/)

add_executable(armature-coverage EXCLUDE_FROM_ALL ${measured} ${tool_sources})
target_compile_options(armature-coverage PRIVATE -fprofile-instr-generate -fcoverage-mapping)
target_link_options(armature-coverage PRIVATE -fprofile-instr-generate)
target_link_libraries(armature-coverage PRIVATE ArmatureToolSupport)
target_precompile_headers(armature-coverage REUSE_FROM Armature)
set_target_properties(armature-coverage PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/coverage EXPORT_COMPILE_COMMANDS OFF)
# Under the tool's own name, Ninja would take it for the target `armature`.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/coverage)
file(CREATE_LINK armature-coverage ${PROJECT_BINARY_DIR}/coverage/armature SYMBOLIC)
