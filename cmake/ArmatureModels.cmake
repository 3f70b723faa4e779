# armature_add_model(<name> <file.mlir> CPU <cpu> [TRIPLE <triple>] [FEATURES <+a,-b>]
#                    [PREFIX <prefix>] [SIZES <sizes>] [STATE <pairs>] [OPTIMIZE speed|memory]
#                    [OPTIONS <flag>...])
#
# Compiles a model as part of the build, into the static library <name>. What links that can
# include "<name>.h". The entries begin with "<name>_" unless PREFIX says otherwise.

function(armature_add_model name source)
  set(keywords CPU TRIPLE FEATURES PREFIX SIZES STATE OPTIMIZE)
  set(flags mcpu mtriple mattr prefix sizes state optimize)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "${keywords}" OPTIONS)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "armature_add_model: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_CPU)
    message(FATAL_ERROR "armature_add_model: ${name} needs a CPU; see 'armature targets'")
  endif()
  if(NOT DEFINED arg_PREFIX)
    string(MAKE_C_IDENTIFIER "${name}_" arg_PREFIX)
  endif()
  foreach(keyword flag IN ZIP_LISTS keywords flags)
    if(DEFINED arg_${keyword})
      list(APPEND arg_OPTIONS "--${flag}=${arg_${keyword}}")
    endif()
  endforeach()

  cmake_path(ABSOLUTE_PATH source)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.armature")
  set(outputs "${folder}/${name}.o" "${folder}/${name}.h")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT ${outputs}
    COMMAND "${ARMATURE_EXECUTABLE}" compile "${source}" ${arg_OPTIONS}
            -o "${folder}/${name}.o" "--header=${folder}/${name}.h"
    DEPENDS "${source}" "${ARMATURE_EXECUTABLE}"
    COMMENT "Compiling the model ${name}" VERBATIM)
  add_library(${name} STATIC ${outputs})
  target_include_directories(${name} INTERFACE "${folder}")
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX)$")
  list(POP_FRONT languages language)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE "${language}")
  # A math function that is not inlined comes from libm.
  target_link_libraries(${name} INTERFACE m)
endfunction()
