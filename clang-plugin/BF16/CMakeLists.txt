target_sources(tessera PRIVATE BF16Feature.cpp Warnings.cpp)
