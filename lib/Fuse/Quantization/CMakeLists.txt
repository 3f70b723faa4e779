target_sources(Armature PRIVATE
  Dequantized.cpp
  Groups.cpp
  RecognizeQuantization.cpp
  Requantize.cpp
  Spellings.cpp
)
