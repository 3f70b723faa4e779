cmake_minimum_required(VERSION 3.20)
project(CompileFromC LANGUAGES C CXX)

if(NOT TARGET Armature::C)
  find_package(Armature REQUIRED)
endif()

add_executable(compile-from-c compile.c)
target_link_libraries(compile-from-c PRIVATE Armature::C)
