find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_program(TESSERA_LLD ld.lld REQUIRED PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_executable(tessera-sim ${sources})
tessera_use_llvm(tessera-sim)
target_include_directories(tessera-sim PRIVATE .)
target_link_libraries(tessera-sim PRIVATE LLVM Boost::context ${CMAKE_DL_LIBS})
# The simulated program is a shared library that calls the runtime API here.
set_target_properties(tessera-sim PROPERTIES ENABLE_EXPORTS ON)
target_link_options(tessera-sim PRIVATE -pie)
set_property(SOURCE Driver/Main.cpp PROPERTY COMPILE_DEFINITIONS
  TESSERA_CLANG="${TESSERA_CLANGXX}"
  TESSERA_LLD="${TESSERA_LLD}"
  TESSERA_CLANG_HEADERS="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")

file(GLOB_RECURSE stand_ins CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header ${stand_ins})
  configure_file(${header} ${PROJECT_BINARY_DIR}/share/tessera/sim/${header} COPYONLY)
endforeach()
