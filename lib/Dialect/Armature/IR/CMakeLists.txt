target_sources(Armature PRIVATE
  ArmatureAttrs.cpp
  ArmatureDialect.cpp
  ContractionBufferization.cpp
  ContractionFolds.cpp
  ContractionOps.cpp
  ContractionTiling.cpp
  Decoding.cpp
  PlannedOps.cpp
  PointerOps.cpp
  ScheduleAttr.cpp
  ValidTiles.cpp
)
