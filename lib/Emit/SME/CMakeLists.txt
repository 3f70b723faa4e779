target_sources(Armature PRIVATE
  DotKernel.cpp
  MatrixUnit.cpp
  OuterProductKernel.cpp
  Packing.cpp
  PixelTable.cpp
  SharedLines.cpp
  Slices.cpp
  SMEKernel.cpp
  Streams.cpp
  TableDecoder.cpp
  VectorGroups.cpp
  TileBlocks.cpp
  TileCover.cpp
  Transposer.cpp
  VectorKernels.cpp
)
