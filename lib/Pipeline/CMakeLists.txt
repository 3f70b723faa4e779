target_sources(Armature PRIVATE
  Lower.cpp
  Registration.cpp
  Stages.cpp
)
