# `ninja bench-batch` times batches of tiny products beside loops of LIBXSMM calls, with the
# operands in the first level of cache and in the second. TESSERA_BENCH_SEED picks the other shapes.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(compile ${TESSERA_CLANGXX} -std=c++20 -O3 -march=native -DNDEBUG -DSEED=${TESSERA_BENCH_SEED})
file(GLOB headers ${PROJECT_SOURCE_DIR}/headers/tessera/detail/matrix_*.h)

macro(add_object object source)
  add_custom_command(OUTPUT ${object}.o
    COMMAND ${compile} ${ARGN} -c ${here}/${source} -o ${object}.o DEPENDS ${source} Batches.h)
  list(APPEND objects ${object}.o)
endmacro()
set(objects)
add_object(main Main.cpp)
add_object(tessera Tessera.cpp -fplugin=$<TARGET_FILE:tessera>)
add_custom_command(OUTPUT tessera.o APPEND DEPENDS tessera ${headers})
set(libraries)
tessera_add_libxsmm()

add_custom_command(OUTPUT batches COMMAND ${compile} ${objects} ${libraries} -o batches
  DEPENDS ${objects})
add_custom_target(bench-batch
  COMMAND ${TESSERA_PEER_RUN} ./batches 24
  COMMAND ${TESSERA_PEER_RUN} ./batches 256
  DEPENDS batches USES_TERMINAL)
