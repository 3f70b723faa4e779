target_sources(Armature PRIVATE
  GroupArithmetic.cpp
  GroupKernel.cpp
  HalvesKernel.cpp
  JoinedPixels.cpp
  ScheduledKernel.cpp
  SlidingKernel.cpp
  TapArithmetic.cpp
  WindowKernel.cpp
)
