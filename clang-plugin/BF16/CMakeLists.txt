target_sources(tessera PRIVATE BF16Feature.cpp Checks.cpp)
