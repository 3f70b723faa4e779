armature_generate(MVEDialect.td dialect -dialect=mve)
