# Prefers the Clang that built MLIR. With GCC and hidden visibility, as Python
# extensions have it, MLIR's traits get other identities than in its library.

# pip's build back end fills in CC and CXX by itself.
if(NOT CMAKE_CXX_COMPILER AND (SKBUILD OR NOT DEFINED ENV{CXX}))
  find_program(ARMATURE_CLANG clang-22)
  find_program(ARMATURE_CLANGXX clang++-22)
  if(ARMATURE_CLANG AND ARMATURE_CLANGXX)
    set(CMAKE_C_COMPILER ${ARMATURE_CLANG} CACHE FILEPATH "The C compiler")
    set(CMAKE_CXX_COMPILER ${ARMATURE_CLANGXX} CACHE FILEPATH "The C++ compiler")
  endif()
endif()
