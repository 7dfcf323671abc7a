# A project that nvcc builds, with one file for Clang and Tessera. See docs/other-builds.md.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 80 90a-real CACHE STRING "The GPUs to build for")
project(WithNvcc LANGUAGES CXX CUDA)

find_package(Tessera REQUIRED COMPONENTS clang)

add_executable(with-nvcc main.cu)
target_compile_features(with-nvcc PRIVATE cuda_std_17)
tessera_target_sources(with-nvcc product.cu)
