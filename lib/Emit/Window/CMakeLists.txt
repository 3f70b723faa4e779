target_sources(Armature PRIVATE
  FlatLines.cpp
  GroupArithmetic.cpp
  GroupKernel.cpp
  JoinedPixels.cpp
  PipeSchedule.cpp
  ScheduledKernel.cpp
  SlidingKernel.cpp
  Spread.cpp
  TapArithmetic.cpp
  WindowKernel.cpp
)
