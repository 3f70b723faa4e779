target_sources(Armature PRIVATE
  ConvertToLLVM.cpp
  IntrinsicsToLLVM.cpp
  PointersToLLVM.cpp
  SVEToLLVM.cpp
)
