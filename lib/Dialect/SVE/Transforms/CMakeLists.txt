target_sources(Armature PRIVATE
  CanonicalizeVScale.cpp
  GuardAgainstFolds.cpp
  LegalizeRows.cpp
  RowBuilder.cpp
  Unroll.cpp
  UnrollAccesses.cpp
  UnrollLanewise.cpp
  UnrollReductions.cpp
  UnrollShuffles.cpp
  UnrollVectors.cpp
)
