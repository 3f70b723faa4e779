target_sources(Armature PRIVATE
  BlockAccess.cpp
  FindFolds.cpp
  FindSearch.cpp
  Folds.cpp
  IntegerNarrower.cpp
  JoinedRows.cpp
  LoopNest.cpp
  NarrowIdioms.cpp
  NestEmitter.cpp
  NestPlan.cpp
  Overlap.cpp
  ScalarBody.cpp
  Schedule.cpp
  Search.cpp
  VectorizeLoops.cpp
)
