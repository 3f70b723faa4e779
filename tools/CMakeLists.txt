add_subdirectory(armature)
add_subdirectory(armature-opt)
