target_sources(Armature PRIVATE
  CostModel.cpp
  CpuModels.cpp
  Interfaces.cpp
  Requirement.cpp
  Target.cpp
)
