target_sources(tessera PRIVATE IllFormed.cpp MatrixFeature.cpp MultiplyAdd.cpp)
