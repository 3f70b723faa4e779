target_sources(Armature PRIVATE
  Backend.cpp
  Compile.cpp
  Entry.cpp
  Footprint.cpp
  Guard.cpp
  Header.cpp
  LineTables.cpp
  MVEFixups.cpp
)
