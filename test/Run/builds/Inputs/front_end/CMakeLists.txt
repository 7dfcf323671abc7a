cmake_minimum_required(VERSION 3.25)
project(FrontEnd LANGUAGES CXX)

find_package(Tessera REQUIRED COMPONENTS lowering)
add_executable(front-end front_end.cpp)
target_link_libraries(front-end PRIVATE Tessera::lowering)
