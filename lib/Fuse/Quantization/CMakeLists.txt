target_sources(Armature PRIVATE
  Dequantized.cpp
  RecognizeQuantization.cpp
  Requantize.cpp
)
