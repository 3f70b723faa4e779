target_sources(Armature PRIVATE
  Backend.cpp
  Compile.cpp
  Entry.cpp
)
