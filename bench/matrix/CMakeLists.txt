# Each target builds and runs one benchmark: bench-matrix and bench-transposed (each also with
# -avx2), bench-sgemm and bench-matrix-compile. They need x86-64, and the packages in
# scripts/packages/matrix.txt. TESSERA_BENCH_SEED picks the random shapes.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(plugin -fplugin=$<TARGET_FILE:tessera>)

function(add_product_benchmarks suffix arch)
  set(name matrix${suffix})
  set(compile ${TESSERA_CLANGXX} -std=c++20 -O3 -march=${arch} -DNDEBUG -DSEED=${TESSERA_BENCH_SEED})
  macro(add_object object source)
    add_custom_command(OUTPUT ${name}-${object}.o
      COMMAND ${compile} ${ARGN} -c ${here}/${source} -o ${name}-${object}.o
      DEPENDS ${source} Products.h Trials.h)
    list(APPEND objects ${name}-${object}.o)
  endmacro()
  add_object(tessera MatrixTypes.cpp -DTABLE=TesseraKernels ${plugin})
  add_custom_command(OUTPUT ${name}-tessera.o APPEND DEPENDS tessera)
  add_object(stock MatrixTypes.cpp -DTABLE=StockKernels -fenable-matrix)
  add_object(contracted MatrixTypes.cpp -DTABLE=ContractedKernels -fenable-matrix -ffp-contract=fast)
  add_object(eigen Eigen.cpp -isystem /usr/include/eigen3 -mprefer-vector-width=512)
  add_object(main Main.cpp)
  add_custom_command(OUTPUT ${name}-main.o APPEND DEPENDS Peak.h)

  tessera_add_libxsmm()
  add_custom_command(OUTPUT ${name}-products
    COMMAND ${compile} ${objects} ${libraries} -o ${name}-products
    DEPENDS ${objects})
  add_custom_target(bench-${name}
    COMMAND ${TESSERA_PEER_RUN} ./${name}-products > ${name}.csv
    COMMAND ${here}/report.py ${name}.csv --chart ${name}.svg
    DEPENDS ${name}-products USES_TERMINAL)

  add_custom_command(OUTPUT transposed${suffix}
    COMMAND ${compile} ${plugin} ${here}/Transposed.cpp -o transposed${suffix}
    DEPENDS tessera Transposed.cpp Products.h Trials.h)
  add_custom_target(bench-transposed${suffix} COMMAND ./transposed${suffix}
    DEPENDS transposed${suffix} USES_TERMINAL)
endfunction()

add_product_benchmarks("" native)
add_product_benchmarks(-avx2 x86-64-v3)

set(examples ${PROJECT_SOURCE_DIR}/examples)
add_custom_command(OUTPUT sgemm
  COMMAND ${TESSERA_CLANG} -O2 -march=native ${plugin} -I ${examples} ${examples}/sgemm.c
          ${here}/sgemm_main.c -lopenblas -o sgemm
  DEPENDS tessera sgemm_main.c ${examples}/sgemm.c ${examples}/sgemm.h)
# OpenBLAS falls back to AVX2 on processors that are newer than it is.
file(STRINGS /proc/cpuinfo avx512 REGEX avx512bw LIMIT_COUNT 1)
if(avx512)
  set(kernels OPENBLAS_CORETYPE=SkylakeX)
endif()
add_custom_target(bench-sgemm COMMAND ${CMAKE_COMMAND} -E env ${kernels} ./sgemm
  DEPENDS sgemm USES_TERMINAL)

add_custom_target(bench-matrix-compile
  COMMAND ${here}/compile_cost.py ${TESSERA_CLANG} ${plugin} DEPENDS tessera USES_TERMINAL)
