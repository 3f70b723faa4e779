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
configure_file(cmake/ArmatureConfig.cmake.in package/ArmatureConfig.cmake @ONLY)
write_basic_package_version_file(package/ArmatureConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
