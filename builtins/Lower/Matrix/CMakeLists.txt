target_sources(tessera-builtins PRIVATE
  Blocks.cpp Calls.cpp Chains.cpp Costs.cpp Emitter.cpp Entries.cpp Factor.cpp Kernel.cpp Lanes.cpp
  LongBlocks.cpp Loops.cpp Memory.cpp Multiplier.cpp Operations.cpp Outline.cpp Overlap.cpp Passes.cpp Plan.cpp Pool.cpp
  Reader.cpp RegisterWidths.cpp Shapes.cpp Signature.cpp Slots.cpp Statements.cpp Strides.cpp Subscripts.cpp
  Temporaries.cpp Variables.cpp)
