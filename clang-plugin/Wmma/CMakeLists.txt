target_sources(tessera PRIVATE Fragments.cpp WmmaFeature.cpp)
