# `ninja bench-bf16` builds and runs it. Stock Clang needs compiler-rt to link.
set(compile ${TESSERA_CLANGXX} -std=c++17 -O3 -march=x86-64-v3)
set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/Kernels.cpp)
add_custom_command(OUTPUT bf16-conversions
  COMMAND ${compile} -DVARIANT=Stock -c ${kernels} -o stock.o
  COMMAND ${compile} -DVARIANT=Tessera -fplugin=$<TARGET_FILE:tessera> -c ${kernels} -o tessera.o
  COMMAND ${compile} -rtlib=compiler-rt ${CMAKE_CURRENT_SOURCE_DIR}/Main.cpp stock.o tessera.o
          -o bf16-conversions
  DEPENDS tessera Kernels.cpp Kernels.h Main.cpp)
add_custom_target(bench-bf16 COMMAND ./bf16-conversions DEPENDS bf16-conversions USES_TERMINAL)
