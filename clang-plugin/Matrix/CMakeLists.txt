target_sources(tessera PRIVATE MultiplyAdd.cpp)
