target_sources(Armature PRIVATE
  EmitFallback.cpp
  Layers.cpp
)
add_subdirectory(Contraction)
add_subdirectory(Loops)
