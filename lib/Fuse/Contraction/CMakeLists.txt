target_sources(Armature PRIVATE
  AbsorbNeighbours.cpp
  ChangeIntegers.cpp
  ContractionBuilder.cpp
  Encoding.cpp
  ExpandConsumers.cpp
  ExtractDecoding.cpp
  HoistOperands.cpp
  NarrowSums.cpp
  PlanContractions.cpp
  Recognize.cpp
  Relayout.cpp
  ZeroPoints.cpp
)
