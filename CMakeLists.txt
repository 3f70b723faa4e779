cmake_minimum_required(VERSION 3.20)
project(Armature VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(ARMATURE_ENABLE_ASSERTIONS "Keep assertions in every build type" ON)

include(cmake/FindMLIR22.cmake)
include(cmake/ArmatureTableGen.cmake)

add_compile_options(-Wall -Wextra -Wno-unused-parameter)
# Every target has the same flags, so that the tools reuse the precompiled header.
add_compile_options(-fPIC -fvisibility-inlines-hidden)
if(ARMATURE_ENABLE_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()

add_subdirectory(include/armature)
add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(test)
