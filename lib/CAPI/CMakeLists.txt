# This library carries MLIR's core C API as well, so a C program needs no other.
# That is linked by file, as its CMake target would bring a second, static MLIR.
add_library(ArmatureC SHARED
  Compile.cpp
  Dialects.cpp
)
add_library(Armature::C ALIAS ArmatureC)
set_target_properties(ArmatureC PROPERTIES EXPORT_NAME C DEFINE_SYMBOL "")
target_precompile_headers(ArmatureC REUSE_FROM Armature)
target_include_directories(ArmatureC INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(ArmatureC SYSTEM INTERFACE ${MLIR_INCLUDE_DIRS})
target_link_libraries(ArmatureC PRIVATE Armature
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,${LLVM_LIBRARY_DIR}/libMLIRCAPIIR.a>")
