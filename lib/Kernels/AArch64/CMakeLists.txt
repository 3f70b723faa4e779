target_sources(Armature PRIVATE
  DotKernel.cpp
  InstructionSet.cpp
  Kernels.cpp
  NeonProducts.cpp
  NeonUnit.cpp
  Panels.cpp
  SVEProducts.cpp
  SVEUnit.cpp
  Tile.cpp
  TileKernel.cpp
)
