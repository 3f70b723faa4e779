target_sources(Armature PRIVATE
  Deinterleave.cpp
  FlatLines.cpp
  GroupArithmetic.cpp
  GroupKernel.cpp
  JoinedPixels.cpp
  PipeSchedule.cpp
  ScheduledKernel.cpp
  SlidingKernel.cpp
  TapArithmetic.cpp
  WindowKernel.cpp
)
