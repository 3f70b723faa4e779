target_sources(Armature PRIVATE
  ArmatureAttrs.cpp
  ArmatureDialect.cpp
  PointerOps.cpp
)
