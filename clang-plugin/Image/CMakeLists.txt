target_sources(tessera PRIVATE ImageFeature.cpp)
