armature_generate(ArmatureDialect.td dialect -dialect=armature)
armature_generate(ArmatureAttrs.td attrdef -attrdefs-dialect=armature)
armature_generate(PointerOps.td op)
armature_generate(ContractionOps.td op)
