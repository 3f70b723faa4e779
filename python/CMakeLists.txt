# The Python package. It is assembled in python/armature of the build folder, where
# the tests import it, and the install component Python copies it into a wheel.

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/armature)
file(MAKE_DIRECTORY ${package}/dialects)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  armature/*.py armature/py.typed)
foreach(source ${sources})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
endforeach()

# A domain of its own keeps its classes apart from jaxlib's and torch-mlir's.
nanobind_add_module(_native NB_DOMAIN armature NOMINSIZE NB_SUPPRESS_WARNINGS
  native/Attributes.cpp
  native/Building.cpp
  native/Context.cpp
  native/Data.cpp
  native/Handles.cpp
  native/Module.cpp
  native/Operations.cpp
  native/Passes.cpp
  native/Program.cpp
  native/Types.cpp
)
target_link_libraries(_native PRIVATE Armature)
# The second entry is the environment's lib folder, where conda has its libstdc++.
set_target_properties(_native PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/../../..")

set(python ${CMAKE_COMMAND} -E env --modify PYTHONPATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}
  ${Python_EXECUTABLE} -B)
set(generated ${package}/_native.pyi)
add_custom_command(OUTPUT ${generated}
  COMMAND ${python} -m nanobind.stubgen -q -m armature._native -o ${generated}
  DEPENDS _native
  VERBATIM)

find_program(LLVM_TBLGEN llvm-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set(includes ${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})
list(TRANSFORM includes PREPEND -I)

# generate_ops(<dialect> <file.td>...)
function(generate_ops dialect)
  set(output ${package}/dialects/_${dialect}_ops.py)
  set(module ${CMAKE_CURRENT_SOURCE_DIR}/armature/dialects/${dialect}.py)
  set(input ${CMAKE_CURRENT_BINARY_DIR}/${dialect}.td)
  list(TRANSFORM ARGN REPLACE "(.+)" "include \"\\1\"\n")
  string(JOIN "" text ${ARGN})
  file(CONFIGURE OUTPUT ${input} CONTENT "${text}")
  string(TOUPPER ${dialect} folder)
  file(GLOB definitions ${PROJECT_SOURCE_DIR}/include/armature/Dialect/${folder}/IR/*.td)
  add_custom_command(OUTPUT ${output}
    COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/tools/generate_ops.py ${module} ${output}
            ${LLVM_TBLGEN} --dump-json ${includes} ${input}
    DEPENDS tools/generate_ops.py ${module} ${input} ${definitions}
    VERBATIM)
  set(generated ${generated} ${output} PARENT_SCOPE)
endfunction()

foreach(dialect MVE SME SVE)
  set(folder armature/Dialect/${dialect}/IR)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
    ${PROJECT_SOURCE_DIR}/include/${folder}/*.td)
  string(TOLOWER ${dialect} name)
  generate_ops(${name} ${files})
endforeach()
generate_ops(arith mlir/Dialect/Arith/IR/ArithOps.td)
generate_ops(func mlir/Dialect/Func/IR/FuncOps.td)
generate_ops(linalg
  mlir/Dialect/Linalg/IR/LinalgOps.td
  mlir/Dialect/Linalg/IR/LinalgRelayoutOps.td
  mlir/Dialect/Linalg/IR/LinalgStructuredOps.td)
generate_ops(math mlir/Dialect/Math/IR/MathOps.td)
generate_ops(memref mlir/Dialect/MemRef/IR/MemRefOps.td)
generate_ops(scf mlir/Dialect/SCF/IR/SCFOps.td)
generate_ops(tensor mlir/Dialect/Tensor/IR/TensorOps.td)
generate_ops(vector mlir/Dialect/Vector/IR/VectorOps.td)

add_custom_target(ArmaturePython ALL DEPENDS ${generated})
add_dependencies(ArmaturePython _native)

set(component COMPONENT Python EXCLUDE_FROM_ALL)
install(TARGETS _native LIBRARY DESTINATION . ${component})
install(DIRECTORY ${package}/ DESTINATION . ${component}
  FILES_MATCHING REGEX "(_ops\\.py|\\.pyi)$" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY armature/ DESTINATION . ${component} PATTERN __pycache__ EXCLUDE)
