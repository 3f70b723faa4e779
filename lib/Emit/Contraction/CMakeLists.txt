target_sources(Armature PRIVATE
  CacheBlocks.cpp
  Constants.cpp
  Copies.cpp
  Decoder.cpp
  DecodingDotKernel.cpp
  DecodingKernel.cpp
  Elements.cpp
  EmitContractions.cpp
  Ends.cpp
  Factor.cpp
  Kernels.cpp
  Nest.cpp
  PaddedBand.cpp
  PortableKernel.cpp
  StretchKernel.cpp
)
