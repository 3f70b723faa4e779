target_sources(Armature PRIVATE
  MatrixUnit.cpp
  OuterProductKernel.cpp
  Packing.cpp
  SMEKernel.cpp
  Streams.cpp
  TileBlocks.cpp
  TableDecoder.cpp
  VectorKernels.cpp
)
