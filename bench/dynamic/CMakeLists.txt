# `ninja bench-dynamic` times products with run-time extents, packed weights and ggml's blocks.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(compile ${TESSERA_CLANGXX} -std=c++20 -O3 -march=native -DNDEBUG ${TESSERA_PEER_COMPILE}
  -isystem /usr/include/eigen3 -fplugin=$<TARGET_FILE:tessera>)

set(libraries ${TESSERA_PEER_LINK})
tessera_find_peer(has_dnnl dnnl.hpp)
if(has_dnnl)
  list(APPEND libraries -ldnnl)
endif()
# The ggml of conda-forge's llama.cpp has no AVX. That of its ollama has a build for each processor.
set(back_ends ${TESSERA_PEERS}/lib/ollama)
tessera_find_peer(has_ggml ggml.h)
if(has_ggml AND EXISTS ${back_ends})
  list(APPEND compile -DBACK_ENDS="${back_ends}")
  list(APPEND libraries ${back_ends}/libggml-base.so)
endif()

file(GLOB sources *.cpp)
file(GLOB headers *.h ../Turns.h ${PROJECT_SOURCE_DIR}/headers/tessera/detail/matrix_*.h)
add_custom_command(OUTPUT dynamic COMMAND ${compile} ${sources} ${libraries} -o dynamic
  DEPENDS tessera ${sources} ${headers} VERBATIM)
add_custom_target(bench-dynamic COMMAND ${TESSERA_PEER_RUN} ./dynamic ${TESSERA_BENCH_SEED}
  DEPENDS dynamic USES_TERMINAL)
