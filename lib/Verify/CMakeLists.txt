target_sources(Armature PRIVATE
  CheckInterfaces.cpp
  CheckOps.cpp
)
