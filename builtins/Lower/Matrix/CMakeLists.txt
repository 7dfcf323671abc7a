target_sources(tessera-builtins PRIVATE
  Blocks.cpp Calls.cpp Chains.cpp Costs.cpp Emitter.cpp Entries.cpp Factor.cpp Kernel.cpp Lanes.cpp
  Loops.cpp Memory.cpp Multiplier.cpp Operations.cpp Overlap.cpp Passes.cpp Plan.cpp Pool.cpp
  Reader.cpp Shapes.cpp Signature.cpp Slots.cpp Statements.cpp Strides.cpp Subscripts.cpp
  Temporaries.cpp Variables.cpp)
