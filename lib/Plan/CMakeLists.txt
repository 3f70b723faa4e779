target_sources(Armature PRIVATE
)
add_subdirectory(Fusion)
add_subdirectory(Contraction)
