# The Clang plugin. It holds its own copy of the lowering, so that -fplugin=
# alone is enough; Clang's and LLVM's symbols come from the compiler.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera-clang SHARED ${sources} ../compat/ASTVisitor.cpp)
tessera_use_llvm(tessera-clang)
target_precompile_headers(tessera-clang PRIVATE ${TESSERA_ADT_HEADERS} <clang/AST/Attr.h>
  <clang/Frontend/CompilerInstance.h> <clang/Sema/Sema.h>)
target_include_directories(tessera-clang PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tessera-clang PRIVATE tessera-builtins ${CMAKE_DL_LIBS})
