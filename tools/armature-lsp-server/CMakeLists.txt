add_executable(armature-lsp-server armature-lsp-server.cpp)
target_link_libraries(armature-lsp-server PRIVATE ArmatureToolSupport)
