target_sources(Armature PRIVATE
  DotKernel.cpp
  Kernels.cpp
  Multiplier.cpp
  NeonProducts.cpp
  NeonUnit.cpp
  Panels.cpp
  ScaledKernel.cpp
  SVEProducts.cpp
  SVEUnit.cpp
  Tile.cpp
  TileKernel.cpp
)
