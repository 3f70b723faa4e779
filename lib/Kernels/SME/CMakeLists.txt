target_sources(Armature PRIVATE
  DotKernel.cpp
  KLoop.cpp
  MatrixUnit.cpp
  OuterProductKernel.cpp
  Packing.cpp
  PixelTable.cpp
  SMEKernel.cpp
  SharedLines.cpp
  Slices.cpp
  TableDecoder.cpp
  TileBlocks.cpp
  TileCover.cpp
  Transposer.cpp
  VectorGroups.cpp
  VectorKernels.cpp
)
