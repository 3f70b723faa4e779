target_sources(Armature PRIVATE
  LegalizeRows.cpp
  RowBuilder.cpp
  UnrollAccesses.cpp
  UnrollLanewise.cpp
  UnrollReductions.cpp
  UnrollShuffles.cpp
  UnrollVectors.cpp
)
