armature_generate(SVEDialect.td dialect -dialect=sve)
