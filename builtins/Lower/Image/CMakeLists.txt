target_sources(tessera-builtins PRIVATE D16.cpp Operations.cpp Passes.cpp Texels.cpp)
