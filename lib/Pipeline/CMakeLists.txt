target_sources(Armature PRIVATE
  Registration.cpp
  Stages.cpp
)
