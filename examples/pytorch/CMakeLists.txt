# A PyTorch extension. The project's compiler builds the operator, and Clang the two kernels.
cmake_minimum_required(VERSION 3.25)
project(TesseraTorch LANGUAGES CXX)

set(CPU_FLAGS -march=native CACHE STRING "The processor that the CPU kernel is for")
set(CMAKE_CUDA_ARCHITECTURES 80 90a-real CACHE STRING "The GPUs that the CUDA kernel is for")

find_package(Tessera REQUIRED COMPONENTS clang)
find_package(Python REQUIRED COMPONENTS Interpreter)

# pip keeps PyTorch's headers in its package, and conda in the environment.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c "import importlib.util as u, os, sys
print(os.path.dirname(u.find_spec('torch').origin), sys.prefix, sep=';', end='')"
  OUTPUT_VARIABLE homes COMMAND_ERROR_IS_FATAL ANY)
set(search PATHS ${homes} PATH_SUFFIXES include lib NO_DEFAULT_PATH)
find_path(TORCH_HEADERS torch/csrc/stable/library.h REQUIRED ${search})
find_library(TORCH_CPU torch_cpu REQUIRED ${search})
find_library(TORCH_CUDA torch_cuda ${search})
option(WITH_CUDA "Build the CUDA kernel, if PyTorch has CUDA" ON)

add_library(ops MODULE csrc/operator.cpp)
target_compile_features(ops PRIVATE cxx_std_20)
target_compile_definitions(ops PRIVATE TORCH_TARGET_VERSION=0x020a000000000000)
target_include_directories(ops SYSTEM PRIVATE ${TORCH_HEADERS})
target_link_libraries(ops PRIVATE ${TORCH_CPU})
target_link_options(ops PRIVATE LINKER:--no-undefined)
set_target_properties(ops PROPERTIES CXX_VISIBILITY_PRESET hidden)
tessera_target_sources(ops csrc/cpu.cpp OPTIONS "SHELL:${CPU_FLAGS}")

if(WITH_CUDA AND TORCH_CUDA)
  target_compile_definitions(ops PRIVATE USE_CUDA)
  target_link_libraries(ops PRIVATE ${TORCH_CUDA})
  tessera_target_sources(ops csrc/cuda.cu)
endif()

install(TARGETS ops DESTINATION tessera_torch)
