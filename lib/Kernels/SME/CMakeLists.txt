target_sources(Armature PRIVATE
  DotKernel.cpp
  KLoop.cpp
  MatrixUnit.cpp
  OuterProductKernel.cpp
  Packing.cpp
  RegisterBlock.cpp
  RowKernel.cpp
  SMEKernel.cpp
  ScaledKernel.cpp
  SharedLines.cpp
  TableDecoder.cpp
  TileBlocks.cpp
  Transposer.cpp
  VectorGroups.cpp
  ZipTransposer.cpp
)
