target_sources(Armature PRIVATE
  Draft.cpp
  FuseEnds.cpp
  PlanContractions.cpp
  Recognize.cpp
  Relayout.cpp
  ZeroPoints.cpp
)
