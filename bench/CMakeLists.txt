include(Peers.cmake)

file(GLOB benchmarks CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(benchmark ${benchmarks})
  cmake_path(GET benchmark PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
