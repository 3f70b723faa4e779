list(GET MLIR_INCLUDE_DIRS 0 mlir_include_dir)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
find_program(LLVM_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
add_custom_target(check-armature
  COMMAND ${LLVM_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS armature armature-opt armature-lsp-server ArmatureC ArmaturePlugin
          $<TARGET_NAME_IF_EXISTS:ArmaturePython>
  USES_TERMINAL)
