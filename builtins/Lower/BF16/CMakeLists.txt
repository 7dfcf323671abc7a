target_sources(tessera-builtins PRIVATE
  Calls.cpp Expand.cpp Guards.cpp Moves.cpp Passes.cpp Respell.cpp Rounding.cpp Runtime.cpp
  Simplify.cpp)
