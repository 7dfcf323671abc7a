# A project of C++ alone, with one file for a GPU in LANGUAGE.
cmake_minimum_required(VERSION 3.22)
project(Gpus LANGUAGES CXX)
find_package(Tessera REQUIRED COMPONENTS clang)

add_executable(program)
tessera_target_sources(program kernel.cu LANGUAGE ${LANGUAGE} OPTIONS ${OPTIONS})
