target_sources(Armature PRIVATE
  BroadcastKernel.cpp
  BufferedKernel.cpp
  DotKernel.cpp
  FloatDotKernel.cpp
  Gathers.cpp
  InterleavedLoop.cpp
  MVEUnit.cpp
  PipeSchedule.cpp
)
