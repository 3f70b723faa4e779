target_sources(Armature PRIVATE
  ConvertToLLVM.cpp
  IntrinsicsToLLVM.cpp
  PointersToLLVM.cpp
  SMEToLLVM.cpp
  SVEToLLVM.cpp
)
