target_sources(tessera-builtins PRIVATE
  Calls.cpp Chains.cpp Costs.cpp Emitter.cpp Factor.cpp Kernel.cpp Lanes.cpp Loops.cpp Memory.cpp
  Multiplier.cpp Operations.cpp Overlap.cpp Passes.cpp Plan.cpp Reader.cpp Scratch.cpp
  Shapes.cpp Slots.cpp Statements.cpp Subscripts.cpp)
