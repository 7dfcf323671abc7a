target_sources(tessera-builtins PRIVATE
  AsyncCopy.cpp Emit.cpp Instructions.cpp LoadMatrix.cpp Memory.cpp Multiply.cpp MultiplyByLane.cpp
  MultiplyOnUnit.cpp OneLane.cpp Opaque.cpp PackHalves.cpp Passes.cpp Pointers.cpp Rearrange.cpp
  VendorIntrinsics.cpp Wave.cpp)
