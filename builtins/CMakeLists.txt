# The lowering library. It uses LLVM and never Clang, so that opt can load it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/PassPlugin.cpp$")
add_library(tessera-builtins OBJECT ${sources})
tessera_use_llvm(tessera-builtins)
target_precompile_headers(tessera-builtins PRIVATE ${TESSERA_IR_HEADERS})
target_include_directories(tessera-builtins PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# LLVM's symbols come from the program that loads the library.
add_library(tessera-passes SHARED Lower/PassPlugin.cpp)
tessera_use_llvm(tessera-passes)
target_compile_definitions(tessera-passes PRIVATE TESSERA_VERSION_TEXT="${PROJECT_VERSION}")
target_include_directories(tessera-passes PRIVATE ${PROJECT_SOURCE_DIR}/headers)
target_link_libraries(tessera-passes PRIVATE tessera-builtins)
