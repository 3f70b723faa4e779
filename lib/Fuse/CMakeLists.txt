target_sources(Armature PRIVATE
  FuseElementwise.cpp
  FuseRows.cpp
  Generics.cpp
  HoistBroadcastWork.cpp
  RowGroup.cpp
  Softmax.cpp
  SplitPads.cpp
  TileContractions.cpp
)
add_subdirectory(Contraction)
add_subdirectory(Winograd)
