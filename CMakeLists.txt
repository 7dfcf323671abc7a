cmake_minimum_required(VERSION 3.25)
project(Tessera VERSION 0.1.0 LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(TESSERA_WERROR "Treat warnings in Tessera's sources as errors" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_DEVELOP "Configure the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Toolchain.cmake)

add_subdirectory(builtins)
add_subdirectory(clang-plugin)
add_subdirectory(headers)
if(EXISTS ${PROJECT_SOURCE_DIR}/sim)
  add_subdirectory(sim)
endif()
configure_file(cmake/tessera.cfg tessera.cfg COPYONLY)

if(TESSERA_DEVELOP)
  add_subdirectory(test)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
