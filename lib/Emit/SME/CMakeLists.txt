target_sources(Armature PRIVATE
  DotKernel.cpp
  MatrixUnit.cpp
  OuterProductKernel.cpp
  Packing.cpp
  SMEKernel.cpp
  Streams.cpp
  TileBlocks.cpp
  TableDecoder.cpp
  VectorGroups.cpp
  VectorKernels.cpp
)
