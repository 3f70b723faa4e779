target_sources(Armature PRIVATE
  Arena.cpp
  BufferSize.cpp
  Bufferize.cpp
  CreateEntries.cpp
  EarlyWrites.cpp
  ExpandDMA.cpp
  ExposeCopies.cpp
  HoistAllocas.cpp
  InsertionChains.cpp
  Lifetime.cpp
  LoopBuffers.cpp
  PlaceBuffers.cpp
  PrepareTensors.cpp
  Scratch.cpp
  Snapshots.cpp
)
