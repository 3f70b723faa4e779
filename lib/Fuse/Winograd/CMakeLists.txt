target_sources(Armature PRIVATE
  ApplyWinograd.cpp
  Bands.cpp
  Convolution.cpp
  Cycles.cpp
  Transforms.cpp
)
