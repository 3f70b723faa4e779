# Stands in for the project in a wheel build, and installs an existing build.
cmake_minimum_required(VERSION 3.25)
project(Prebuilt NONE)
foreach(target ArmaturePython armature armature-lsp-server armature-opt)
  add_custom_target(${target})
endforeach()
install(SCRIPT ${BUILD}/cmake_install.cmake ALL_COMPONENTS)
