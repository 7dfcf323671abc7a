# A toolchain from conda-forge that builds Tessera and its simulator, with no root:
#   micromamba create -f environment.yml && micromamba run -n tessera scripts/demo
name: tessera
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangdev 22.1.*
  - clangxx 22.1.*
  - llvmdev 22.1.*
  - lld 22.1.*
  - compiler-rt 22.1.*
  - cmake >=3.25
  - ninja
  - libboost-devel
  # LLVM's CMake package asks for these.
  - libxml2-devel
  - zlib
  - zstd
