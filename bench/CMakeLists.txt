include(Peers.cmake)
set(TESSERA_BENCH_SEED 1 CACHE STRING "Picks the random shapes of the benchmarks")

file(GLOB benchmarks CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(benchmark ${benchmarks})
  cmake_path(GET benchmark PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
