target_sources(Armature PRIVATE
  MVEDialect.cpp
)
