target_sources(Armature PRIVATE
  BroadcastKernel.cpp
  BufferedKernel.cpp
  DotKernel.cpp
  EpiloguePass.cpp
  FloatDotKernel.cpp
  Gathers.cpp
  InterleavedLoop.cpp
  MVEUnit.cpp
  PipeSchedule.cpp
)
