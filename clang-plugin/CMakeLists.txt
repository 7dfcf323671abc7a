# The Clang plugin. It holds its own copy of the lowering, so that -fplugin=
# alone is enough; Clang's and LLVM's symbols come from the compiler.
add_library(tessera SHARED Call.cpp Consumer.cpp Declare.cpp Plugin.cpp Tidy.cpp Types.cpp)
tessera_use_llvm(tessera)
target_include_directories(tessera PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tessera PRIVATE tessera-builtins ${CMAKE_DL_LIBS})

foreach(area BF16 Image Matrix Vendor Wmma)
  add_subdirectory(${area})
endforeach()
