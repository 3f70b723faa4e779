target_sources(Armature PRIVATE
)
