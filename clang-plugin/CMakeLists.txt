# The Clang plugin. It holds its own copy of the lowering, so that -fplugin=
# alone is enough; Clang's and LLVM's symbols come from the compiler.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera SHARED ${sources})
tessera_use_llvm(tessera)
target_precompile_headers(tessera PRIVATE ${TESSERA_ADT_HEADERS} <clang/AST/Attr.h>
  <clang/Frontend/CompilerInstance.h> <clang/Sema/Sema.h>)
target_include_directories(tessera PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tessera PRIVATE tessera-builtins ${CMAKE_DL_LIBS})
