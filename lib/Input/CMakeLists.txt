target_sources(Armature PRIVATE
  SetTarget.cpp
  Signature.cpp
)
