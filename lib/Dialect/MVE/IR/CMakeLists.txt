target_sources(Armature PRIVATE
  ArithOps.cpp
  HardwareLoop.cpp
  LoopOps.cpp
  MemoryOps.cpp
  MVEDialect.cpp
  ReductionOps.cpp
  ResizeOps.cpp
)
