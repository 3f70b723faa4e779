target_sources(Armature PRIVATE
  ChangeIntegers.cpp
  Draft.cpp
  Encoding.cpp
  ExpandConsumers.cpp
  ExtractDecoding.cpp
  FuseEnds.cpp
  HoistFactors.cpp
  PlanContractions.cpp
  Recognize.cpp
  Relayout.cpp
  ZeroPoints.cpp
)
