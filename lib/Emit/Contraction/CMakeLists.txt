target_sources(Armature PRIVATE
  EmitKernels.cpp
  LowerBatches.cpp
  LowerCacheBlocks.cpp
  LowerPacking.cpp
  SeparateEpilogues.cpp
)
