target_sources(Armature PRIVATE
  DecodingDotKernel.cpp
  DecodingKernel.cpp
  PortableKernel.cpp
  StretchKernel.cpp
)
