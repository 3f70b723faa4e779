add_subdirectory(armature)
add_subdirectory(armature-opt)
add_subdirectory(armature-lsp-server)
add_subdirectory(plugin)
