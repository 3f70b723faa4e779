target_sources(Armature PRIVATE
  BroadcastKernel.cpp
  DotKernel.cpp
  FloatDotKernel.cpp
  Gathers.cpp
  InterleavedLoop.cpp
  MVEUnit.cpp
  PipeSchedule.cpp
  TiledKernel.cpp
)
