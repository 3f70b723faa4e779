target_sources(Armature PRIVATE
  Contraction/CacheBlocks.cpp
  Contraction/ConstantPacker.cpp
  Contraction/Nest.cpp
  Contraction/PaddedBand.cpp
  Contraction/PlanCosts.cpp
  Contraction/Planner.cpp
  SelectPlans.cpp
  SizeTests.cpp
)
add_subdirectory(Loops)
