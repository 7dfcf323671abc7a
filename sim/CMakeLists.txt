find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_program(TESSERA_LLD ld.lld REQUIRED PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)

# Compiles the sources in the folders that follow `target` into it.
function(tessera_sim_sources target)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${sources})
  tessera_use_llvm(${target})
  target_include_directories(${target} PRIVATE .)
endfunction()

# The compiler asks the models which instructions there are, and the runtime runs them.
add_library(tessera-sim-machine OBJECT)
tessera_sim_sources(tessera-sim-machine Instructions Instructions/PTX Machine Program)
target_precompile_headers(tessera-sim-machine PRIVATE ${TESSERA_ADT_HEADERS})
get_target_property(boost_context Boost::context LOCATION)
cmake_path(GET boost_context PARENT_PATH boost_libraries)
# conda-forge has only the shared library.
find_library(TESSERA_BOOST_CONTEXT NAMES libboost_context.a boost_context REQUIRED
  PATHS ${boost_libraries} NO_DEFAULT_PATH)
target_link_libraries(tessera-sim-machine PRIVATE Boost::headers PUBLIC ${TESSERA_BOOST_CONTEXT})

# A program that the simulator builds links this. It has copies of its own of all the C++ that it
# uses, so the program's operator new and standard library are the program's alone.
add_library(tessera-sim-runtime SHARED)
tessera_sim_sources(tessera-sim-runtime Runtime)
set_target_properties(tessera-sim-runtime PROPERTIES
  OUTPUT_NAME tessera-sim INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(tessera-sim-runtime PRIVATE tessera-sim-machine
  $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle> ${CMAKE_DL_LIBS})
target_link_options(tessera-sim-runtime PRIVATE -static-libstdc++
  LINKER:--gc-sections,--no-undefined,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Runtime/exports.map)
set_property(SOURCE Runtime/Faults.cpp PROPERTY COMPILE_DEFINITIONS
  TESSERA_SYMBOLIZER="${LLVM_TOOLS_BINARY_DIR}/llvm-symbolizer")

# Clang loads this, and has LLVM's symbols for it.
add_library(tessera-sim-plugin SHARED)
tessera_sim_sources(tessera-sim-plugin Plugin)

add_executable(tessera-sim)
tessera_sim_sources(tessera-sim Driver Translate Translate/PTX)
target_precompile_headers(tessera-sim PRIVATE ${TESSERA_IR_HEADERS})
target_link_libraries(tessera-sim PRIVATE tessera-sim-machine)
find_library(TESSERA_CLANG_LIBRARY NAMES clang-cpp libclang-cpp.so.${TESSERA_CLANG_VERSION}
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
if(TESSERA_CLANG_LIBRARY AND TARGET LLVM)
  target_link_libraries(tessera-sim PRIVATE ${TESSERA_CLANG_LIBRARY} LLVM)
else()
  find_package(Clang REQUIRED CONFIG PATHS ${LLVM_DIR}/../clang NO_DEFAULT_PATH)
  target_link_libraries(tessera-sim PRIVATE clangFrontend clangDriver ${TESSERA_LLVM_LIBRARIES})
endif()
set_target_properties(tessera-sim PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(tessera-sim tessera-sim-runtime tessera-sim-plugin)
set_property(SOURCE Driver/Main.cpp PROPERTY COMPILE_DEFINITIONS
  TESSERA_CLANG="${TESSERA_CLANGXX}"
  TESSERA_LLD="${TESSERA_LLD}"
  TESSERA_CLANG_HEADERS="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")

file(GLOB_RECURSE stand_ins CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header ${stand_ins})
  configure_file(${header} ${PROJECT_BINARY_DIR}/share/tessera/sim/${header} COPYONLY)
endforeach()
