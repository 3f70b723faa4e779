target_sources(Armature PRIVATE
  CacheBlocks.cpp
  Constants.cpp
  EmitContractions.cpp
  Kernels.cpp
  Nest.cpp
  PaddedBand.cpp
)
