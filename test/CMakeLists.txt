configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
find_program(LLVM_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
add_custom_target(check-armature
  COMMAND ${LLVM_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS armature armature-opt
  USES_TERMINAL)
