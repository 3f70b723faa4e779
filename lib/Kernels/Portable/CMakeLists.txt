target_sources(Armature PRIVATE
  DecodingDotKernel.cpp
  DecodingRowKernel.cpp
  PortableKernel.cpp
  StretchKernel.cpp
)
