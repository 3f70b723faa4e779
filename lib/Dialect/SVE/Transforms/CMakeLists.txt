target_sources(Armature PRIVATE
  CanonicalizeVScale.cpp
  LegalizeRows.cpp
  RowBuilder.cpp
  UnrollAccesses.cpp
  UnrollLanewise.cpp
  UnrollReductions.cpp
  UnrollShuffles.cpp
  UnrollVectors.cpp
)
