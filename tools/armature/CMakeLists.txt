add_executable(armature
  CompileCommand.cpp
  ParserCrashes.cpp
  Progress.cpp
  RunCommand.cpp
  RunFlags.cpp
  RunReport.cpp
  Source.cpp
  armature.cpp
)
target_link_libraries(armature PRIVATE ArmatureToolSupport)
target_precompile_headers(armature REUSE_FROM Armature)
