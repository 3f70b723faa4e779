target_sources(Armature PRIVATE
  Cycles.cpp
  FindReductions.cpp
  FindSearch.cpp
  IntegerNarrower.cpp
  LoopNest.cpp
  MatrixSchedules.cpp
  NarrowIdioms.cpp
  NestRewrites.cpp
  ScalarBody.cpp
  Schedule.cpp
  Scheduler.cpp
  WideSums.cpp
)
