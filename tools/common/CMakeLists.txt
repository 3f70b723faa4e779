add_library(ArmatureToolSupport OBJECT Files.cpp)
target_include_directories(ArmatureToolSupport PUBLIC .)
target_link_libraries(ArmatureToolSupport PUBLIC Armature)
