target_sources(tessera PRIVATE WmmaFeature.cpp)
