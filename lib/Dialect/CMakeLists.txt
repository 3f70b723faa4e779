target_sources(Armature PRIVATE
  Accuracy.cpp
  CLibrary.cpp
  ElementBytes.cpp
  Evaluator.cpp
  FoldGuards.cpp
  LinalgUtils.cpp
  Overlap.cpp
  VectorUtils.cpp
)

add_subdirectory(Armature/IR)
add_subdirectory(MVE/IR)
add_subdirectory(MVE/Transforms)
add_subdirectory(SME/IR)
add_subdirectory(SME/Transforms)
add_subdirectory(SVE/IR)
add_subdirectory(SVE/Transforms)
