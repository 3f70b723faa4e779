target_sources(Armature PRIVATE
  ExpandExtrema.cpp
  GuardPredicates.cpp
  Loops.cpp
  TailPredication/CountedLoop.cpp
  TailPredication/ExpandTransfers.cpp
  TailPredication/FormHardwareLoop.cpp
  TailPredication/FormReductions.cpp
  TailPredication/LinearForm.cpp
  TailPredication/RaiseBranchLoops.cpp
  TailPredication/ReplaceTailMasks.cpp
  TailPredication/Normalize.cpp
  TailPredication/TailMasks.cpp
  TailPredication/TailPredication.cpp
  TailPredication/ValueBounds.cpp
  WidenPredicateArguments.cpp
)
