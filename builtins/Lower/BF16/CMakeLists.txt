target_sources(tessera-builtins PRIVATE
  Carriers.cpp Constrained.cpp Copies.cpp Expand.cpp Guards.cpp Passes.cpp Respell.cpp Rounding.cpp
  Runtime.cpp Simplify.cpp)
