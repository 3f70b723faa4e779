target_sources(Armature PRIVATE
  CheckInput.cpp
  Constants.cpp
  DecomposeOps.cpp
  FoldBatchNorm.cpp
  FoldConstants.cpp
  FoldViews.cpp
  InlineTensorFunctions.cpp
  MoveChannelsLast.cpp
  NormalizeLayouts.cpp
  SetTarget.cpp
  Signature.cpp
  SimplifySizes.cpp
  Source.cpp
  SplitBatch.cpp
  StructureControlFlow.cpp
  UseStorageTypes.cpp
)
