target_sources(Armature PRIVATE
  ArmSVEToSVE.cpp
  ConvertToLLVM.cpp
  IntrinsicsToLLVM.cpp
  MVEToLLVM.cpp
  PointersToLLVM.cpp
  SMEToLLVM.cpp
  SVEToLLVM.cpp
)
