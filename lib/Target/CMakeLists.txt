target_sources(Armature PRIVATE
  Interfaces.cpp
  Requirement.cpp
  Target.cpp
  Tuning.cpp
)
