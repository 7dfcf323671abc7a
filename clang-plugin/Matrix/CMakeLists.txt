target_sources(tessera PRIVATE
  Abandoned.cpp DriverLayout.cpp IllFormed.cpp MatrixFeature.cpp MultiplyAdd.cpp)
