cmake_minimum_required(VERSION 3.25)

file(STRINGS headers/tessera/version.h version REGEX "^#define TESSERA_VERSION_[A-Z]+ [0-9]+$")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version "." version)
project(Tessera VERSION ${version} LANGUAGES C CXX
  DESCRIPTION "Clang plugin for matrix multiply-add, wmma, bf16 and d16 images")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(TESSERA_WERROR "Treat warnings in Tessera's sources as errors" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_DEVELOP "Configure the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_SIMULATOR "Build tessera-sim, which needs Boost.Context" ${PROJECT_IS_TOP_LEVEL})

# The build tree has the layout of an installation.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
configure_file(cmake/tessera.cfg tessera.cfg COPYONLY)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  include(cmake/Subproject.cmake)
endif()
include(cmake/Toolchain.cmake)

add_subdirectory(builtins)
add_subdirectory(clang-plugin)
add_subdirectory(headers)
if(TESSERA_SIMULATOR)
  add_subdirectory(sim)
endif()
include(cmake/Scanner.cmake)
include(cmake/Targets.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
endif()
if(TESSERA_DEVELOP)
  add_subdirectory(test)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
