target_sources(Armature PRIVATE
  EmitFallback.cpp
  Layers.cpp
  WarnOfSlowPaths.cpp
)
add_subdirectory(Contraction)
add_subdirectory(Loops)
