target_sources(tessera-builtins PRIVATE Passes.cpp)
