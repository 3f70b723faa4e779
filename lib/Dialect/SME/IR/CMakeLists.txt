target_sources(Armature PRIVATE
  FunctionState.cpp
  Inlining.cpp
  OpSupport.cpp
  SMEArrayOps.cpp
  SMEDialect.cpp
  SMEFolds.cpp
  SMEStateOps.cpp
  SMETileOps.cpp
  SMETypes.cpp
)
