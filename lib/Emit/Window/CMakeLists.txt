target_sources(Armature PRIVATE
  PipeSchedule.cpp
  ScheduledKernel.cpp
  SlidingKernel.cpp
  TapArithmetic.cpp
  WindowKernel.cpp
)
