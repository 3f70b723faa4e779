target_sources(Armature PRIVATE
  DotKernel.cpp
  InstructionSet.cpp
  Kernels.cpp
  Panels.cpp
  Tile.cpp
  TileKernel.cpp
)
