target_sources(Armature PRIVATE
  SlidingKernel.cpp
  TapArithmetic.cpp
  WindowKernel.cpp
  ZigzagKernel.cpp
)
