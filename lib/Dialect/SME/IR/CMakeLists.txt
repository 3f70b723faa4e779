target_sources(Armature PRIVATE
  SMEDialect.cpp
)
