# Functions that run mlir-tblgen on the .td files under include/armature.

add_custom_target(ArmatureGenerated)
find_program(MLIR_TBLGEN mlir-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# armature_tablegen(<input.td> <output> <flag>...). The output is relative to the
# build folder that mirrors the input's.
function(armature_tablegen input output)
  get_filename_component(folder ${input} DIRECTORY)
  cmake_path(APPEND CMAKE_CURRENT_BINARY_DIR ${folder} ${output} OUTPUT_VARIABLE path)
  get_filename_component(output_folder ${path} DIRECTORY)
  file(MAKE_DIRECTORY ${output_folder})
  set(includes ${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
  list(TRANSFORM includes PREPEND -I)
  add_custom_command(OUTPUT ${path}
    COMMAND ${MLIR_TBLGEN} ${ARGN} ${includes} ${CMAKE_CURRENT_SOURCE_DIR}/${input}
            --write-if-changed -o ${path} -d ${path}.d
    DEPENDS ${input}
    DEPFILE ${path}.d
    VERBATIM)
  file(RELATIVE_PATH name ${PROJECT_BINARY_DIR} ${path})
  string(MAKE_C_IDENTIFIER ${name} name)
  add_custom_target(${name} DEPENDS ${path})
  add_dependencies(ArmatureGenerated ${name})
endfunction()

# armature_generate(<Name.td> <kind> <flag>...) writes Name.h.inc and
# Name.cpp.inc with -gen-<kind>-decls and -gen-<kind>-defs. The kind is one of
# dialect, op, typedef, attrdef, enum and op-interface.
function(armature_generate input kind)
  get_filename_component(stem ${input} NAME_WE)
  armature_tablegen(${input} ${stem}.h.inc -gen-${kind}-decls ${ARGN})
  armature_tablegen(${input} ${stem}.cpp.inc -gen-${kind}-defs ${ARGN})
endfunction()

# armature_generate_passes(<folder> <group>) writes Passes.h.inc, which declares
# register<group>Passes.
function(armature_generate_passes folder group)
  armature_tablegen(${folder}/Passes.td Passes.h.inc -gen-pass-decls -name ${group})
endfunction()
