target_sources(Armature PRIVATE
  ExpandMath.cpp
  ExpandRescale.cpp
  Exponential.cpp
  Lanes.cpp
  Logarithm.cpp
  PlanRescale.cpp
  Primitives.cpp
  Reciprocal.cpp
  Rescale.cpp
  Saturating.cpp
  SimplifyActivations.cpp
  Trigonometric.cpp
)
