target_sources(Armature PRIVATE
  Arm32Fixups.cpp
  Backend.cpp
  Compile.cpp
  Entry.cpp
  Footprint.cpp
  Guard.cpp
  HardwareLoopCheck.cpp
  Header.cpp
  LineTables.cpp
  MaskedAccessFixups.cpp
  MultiVectorAddressing.cpp
  MVEFixups.cpp
  SMEFixups.cpp
  MVESchedule.cpp
  SVEFixups.cpp
  VariantSymbols.cpp
)
