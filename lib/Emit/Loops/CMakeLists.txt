target_sources(Armature PRIVATE
  BlockAccess.cpp
  FindFolds.cpp
  FindSearch.cpp
  Folds.cpp
  IntegerNarrower.cpp
  LoopNest.cpp
  NestEmitter.cpp
  Overlap.cpp
  ScalarBody.cpp
  Schedule.cpp
  Search.cpp
  VectorizeLoops.cpp
)
