target_sources(Armature PRIVATE
  ArithOps.cpp
  GroupOps.cpp
  MemoryOps.cpp
  MultiplyOps.cpp
  PredicateOps.cpp
  SVEDialect.cpp
  ShuffleOps.cpp
  UnitDimensions.cpp
  VScaleCanonicalization.cpp
)
