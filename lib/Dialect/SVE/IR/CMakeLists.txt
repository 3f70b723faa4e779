target_sources(Armature PRIVATE
  SVEDialect.cpp
)
