target_sources(Armature PRIVATE
  ExpandOps.cpp
  ExpandZAABI.cpp
  ExportInterfaces.cpp
  InferInterfaces.cpp
  IntrinsicNeeds.cpp
  LegalizeStreaming.cpp
  Needs.cpp
  OutlineStreaming.cpp
  Outlining.cpp
  PrepareCalls.cpp
  SaveAreas.cpp
  ShareModeSwitches.cpp
  SliceIndices.cpp
  StorageLiveness.cpp
  SupportRoutines.cpp
)
