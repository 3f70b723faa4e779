target_sources(Armature PRIVATE
  Builder.cpp
)
