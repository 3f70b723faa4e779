target_sources(Armature PRIVATE
  ArmatureAttrs.cpp
  ArmatureDialect.cpp
  ContractionBufferization.cpp
  ContractionOps.cpp
  Decoding.cpp
  PointerOps.cpp
)
