# One shared library; each folder adds its own sources.
add_library(Armature SHARED)
add_library(Armature::Armature ALIAS Armature)
add_dependencies(Armature ArmatureGenerated)
target_include_directories(Armature PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(Armature INTERFACE cxx_std_17)
target_include_directories(Armature SYSTEM PUBLIC ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_link_libraries(Armature PUBLIC MLIR LLVM)
set_target_properties(Armature PROPERTIES DEFINE_SYMBOL "")
target_precompile_headers(Armature PRIVATE Precompiled.h)

add_subdirectory(Target)
add_subdirectory(Dialect)
add_subdirectory(Kernels)
add_subdirectory(Input)
add_subdirectory(Fuse)
add_subdirectory(Bufferize)
add_subdirectory(Select)
add_subdirectory(Emit)
add_subdirectory(Math)
add_subdirectory(Verify)
add_subdirectory(Conversion)
add_subdirectory(Pipeline)
add_subdirectory(Object)
add_subdirectory(Run)
add_subdirectory(CAPI)
