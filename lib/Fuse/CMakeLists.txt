target_sources(Armature PRIVATE
  FloatRanges.cpp
  FuseAttention.cpp
  FuseElementwise.cpp
  FuseRows.cpp
  Generics.cpp
  HiddenKeys.cpp
  HoistBroadcastWork.cpp
  RowGroup.cpp
  RowTiling.cpp
  Softmax.cpp
  SplitPads.cpp
  TileContractions.cpp
  UseFloatRanges.cpp
  Variance.cpp
)
add_subdirectory(Contraction)
add_subdirectory(Winograd)
