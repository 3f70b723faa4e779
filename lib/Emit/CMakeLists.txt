target_sources(Armature PRIVATE
  BodySummary.cpp
  BodyVectorizer.cpp
  Builder.cpp
  EmitFallback.cpp
  LaneSteps.cpp
  Layers.cpp
  MVE/MVEUnit.cpp
  Neon/NeonProducts.cpp
  Neon/NeonUnit.cpp
  SVE/SVEProducts.cpp
  SVE/SVEUnit.cpp
  VectorUnit.cpp
)
add_subdirectory(AArch64)
add_subdirectory(Loops)
add_subdirectory(Contraction)
add_subdirectory(SME)
