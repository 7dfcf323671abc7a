target_sources(tessera PRIVATE Abandoned.cpp IllFormed.cpp MatrixFeature.cpp MultiplyAdd.cpp)
