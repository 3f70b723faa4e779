target_sources(Armature PRIVATE
  Draft.cpp
  Encoding.cpp
  ExtractDecoding.cpp
  FuseEnds.cpp
  PlanContractions.cpp
  Recognize.cpp
  Relayout.cpp
  ZeroPoints.cpp
)
