target_sources(Armature PRIVATE
  BufferSize.cpp
)
