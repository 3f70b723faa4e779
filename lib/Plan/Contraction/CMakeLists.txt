target_sources(Armature PRIVATE
  Draft.cpp
  Encoding.cpp
  ExpandConsumers.cpp
  ExtractDecoding.cpp
  FuseEnds.cpp
  PlanContractions.cpp
  Recognize.cpp
  Relayout.cpp
  ZeroPoints.cpp
)
