# Finds MLIR 22, at MLIR_DIR or beside llvm-config.

find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config)
if(LLVM_CONFIG)
  execute_process(COMMAND ${LLVM_CONFIG} --prefix
    OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(MLIR CONFIG HINTS ${llvm_prefix})
if(NOT MLIR_FOUND)
  message(FATAL_ERROR "Armature needs MLIR 22. Set MLIR_DIR, or install it with:\n"
    "  sudo apt-get install clang-22 llvm-22-dev llvm-22-tools libmlir-22-dev mlir-22-tools")
endif()
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "Armature needs MLIR 22, but ${MLIR_DIR} holds ${LLVM_PACKAGE_VERSION}")
endif()
if(NOT TARGET MLIR OR NOT TARGET LLVM)
  message(FATAL_ERROR "Armature needs an MLIR built with LLVM_LINK_LLVM_DYLIB=ON")
endif()
