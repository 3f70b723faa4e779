target_sources(Armature PRIVATE
  BlockAccess.cpp
  MatrixCopy.cpp
  MatrixSum.cpp
  NestEmitter.cpp
  Search.cpp
  VectorizeLoops.cpp
)
