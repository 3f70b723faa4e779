target_sources(Armature PRIVATE
  Constants.cpp
  DecomposeOps.cpp
  FoldBatchNorm.cpp
  FoldConstants.cpp
  FoldViews.cpp
  InlineTensorFunctions.cpp
  MoveChannelsLast.cpp
  SetTarget.cpp
  Source.cpp
  Signature.cpp
  SimplifySizes.cpp
  SplitBatch.cpp
  StructureControlFlow.cpp
  UseStorageTypes.cpp
)
