target_sources(Armature PRIVATE
  GuardPredicates.cpp
  Loops.cpp
  WidenPredicateArguments.cpp
)
