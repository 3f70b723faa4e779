cmake_minimum_required(VERSION 3.20)
project(NetCompiler LANGUAGES C CXX)

if(NOT TARGET Armature::Armature)
  find_package(Armature REQUIRED)
endif()

find_program(MLIR_TBLGEN mlir-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
foreach(part dialect-decls dialect-defs op-decls op-defs)
  add_custom_command(OUTPUT ${part}.inc
    COMMAND ${MLIR_TBLGEN} -gen-${part} "-I$<JOIN:${MLIR_INCLUDE_DIRS},;-I>"
            ${CMAKE_CURRENT_SOURCE_DIR}/Net.td -o ${part}.inc
    DEPENDS Net.td
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND generated ${part}.inc)
endforeach()

add_executable(netc netc.cpp ${generated})
target_include_directories(netc PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(netc PRIVATE Armature::Armature)
