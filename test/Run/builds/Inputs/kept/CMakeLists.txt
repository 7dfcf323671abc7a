# A project that GCC builds, with files for Clang. They check that they got its settings.
# The test renames files/ to "with space".
cmake_minimum_required(VERSION 3.22)
project(Kept LANGUAGES C CXX)
find_package(Tessera REQUIRED COMPONENTS clang)

add_library(usage INTERFACE)
target_include_directories(usage INTERFACE "with space")
target_compile_definitions(usage INTERFACE "TEXT=\"a $b > c\"")
target_compile_features(usage INTERFACE cxx_std_20)

add_library(kernels SHARED)
set_target_properties(kernels PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden)
target_compile_options(kernels PRIVATE -fconcepts-diagnostics-depth=2 -funsigned-char
  "SHELL:-D FROM_OPTIONS" $<$<COMPILE_LANGUAGE:CXX>:-DONLY_CXX>)
add_subdirectory(sub)

# These follow the calls.
target_link_libraries(kernels usage)
add_definitions(-DFROM_DIRECTORY)
string(APPEND CMAKE_C_FLAGS " -DONLY_C")

add_executable(program main.c)
target_link_libraries(program kernels)
