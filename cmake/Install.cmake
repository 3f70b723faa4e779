# The components Runtime, which a wheel carries too, and Development, which adds
# what find_package(Armature) needs.

install(TARGETS armature armature-lsp-server armature-opt COMPONENT Runtime)
install(TARGETS Armature EXPORT Armature COMPONENT Runtime)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Development)
install(TARGETS ArmatureC ArmaturePlugin EXPORT Armature
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT Development)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE
  FILES_MATCHING PATTERN *.h PATTERN *.h.inc PATTERN *.td PATTERN CMakeFiles EXCLUDE)
install(FILES LICENSE TYPE DOC)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Armature)
install(EXPORT Armature NAMESPACE Armature:: FILE ArmatureTargets.cmake
  DESTINATION ${package_folder})
file(RELATIVE_PATH package_to_tools /${package_folder} /${CMAKE_INSTALL_BINDIR})
# The build tree has a package too, so that the examples find it by PATH.
set(built ${PROJECT_BINARY_DIR}/lib/cmake/Armature)
export(EXPORT Armature NAMESPACE Armature:: FILE ${built}/ArmatureTargets.cmake)
configure_file(cmake/ArmatureConfig.cmake.in ${built}/ArmatureConfig.cmake @ONLY)
configure_file(cmake/ArmatureModels.cmake ${built}/ArmatureModels.cmake COPYONLY)
# A 32-bit firmware project uses the package as well.
write_basic_package_version_file(${built}/ArmatureConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${built}/ArmatureConfig.cmake ${built}/ArmatureConfigVersion.cmake
  ${built}/ArmatureModels.cmake DESTINATION ${package_folder})
