target_sources(Armature PRIVATE
  Accumulation.cpp
  BodySummary.cpp
  BodyVectorizer.cpp
  Builder.cpp
  Chunks.cpp
  Copies.cpp
  Decoder.cpp
  Deinterleave.cpp
  Elements.cpp
  FractionProduct.cpp
  LaneSteps.cpp
  Operand.cpp
  Reduction.cpp
  Shuffles.cpp
  Preferences.cpp
  VectorUnit.cpp
)
