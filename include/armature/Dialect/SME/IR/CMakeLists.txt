armature_generate(SMEDialect.td dialect -dialect=sme)
