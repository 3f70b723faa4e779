add_executable(armature-opt armature-opt.cpp)
target_link_libraries(armature-opt PRIVATE ArmatureToolSupport)
target_precompile_headers(armature-opt REUSE_FROM Armature)
