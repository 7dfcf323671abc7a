target_sources(tessera-builtins PRIVATE
  AddressSpaces.cpp AsyncCopy.cpp Convergence.cpp Emit.cpp Instructions.cpp LoadMatrix.cpp Memory.cpp
  Multiply.cpp MultiplyByLane.cpp MultiplyOnUnit.cpp OneLane.cpp Opaque.cpp PackHalves.cpp Passes.cpp
  Pointers.cpp PrivateMemory.cpp Rearrange.cpp Split.cpp Wave.cpp)
