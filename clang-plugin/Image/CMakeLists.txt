target_sources(tessera PRIVATE ClangBuiltins.cpp ImageFeature.cpp)
