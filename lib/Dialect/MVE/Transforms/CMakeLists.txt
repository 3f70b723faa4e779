target_sources(Armature PRIVATE
  ExpandExtrema.cpp
  GuardPredicates.cpp
  Loops.cpp
  WidenPredicateArguments.cpp
)
