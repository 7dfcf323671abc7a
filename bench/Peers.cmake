# The peers that Debian lacks or has in an old version: LIBXSMM 2, oneDNN and ggml.
# `ninja bench-peers` fetches them from conda-forge. A benchmark names a missing peer and goes on.
set(TESSERA_PEERS ${PROJECT_BINARY_DIR}/peers CACHE PATH "A prefix with the benchmarks' peers")
add_custom_target(bench-peers
  COMMAND micromamba create --yes --quiet --prefix ${TESSERA_PEERS} --override-channels
          --channel conda-forge libxsmm>=2 onednn=*=omp* llama.cpp=*=cpu* ollama=*=cpu*
          sysroot_linux-64>=2.39
  COMMAND ${CMAKE_COMMAND} -E touch ${CMAKE_BINARY_DIR}/CMakeCache.txt
  USES_TERMINAL VERBATIM)

# Sets `found` if the peers' prefix has `header`.
function(tessera_find_peer found header)
  if(EXISTS ${TESSERA_PEERS}/include/${header})
    set(${found} TRUE PARENT_SCOPE)
  else()
    set(${found} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Compiles Libxsmm.cpp for each version that is there, by the caller's `add_object`, and adds to its
# `libraries`.
macro(tessera_add_libxsmm)
  # The two versions share many symbols, so the program keeps those of the static one to itself.
  find_library(TESSERA_LIBXSMM1 libxsmm.a)
  if(TESSERA_LIBXSMM1)
    add_object(libxsmm1 Libxsmm.cpp -DVERSION=1)
    list(APPEND libraries ${TESSERA_LIBXSMM1} -lxsmmnoblas -pthread -Wl,--exclude-libs,ALL)
  endif()
  tessera_find_peer(has_libxsmm2 libxsmm.h)
  if(has_libxsmm2)
    add_object(libxsmm2 Libxsmm.cpp -DVERSION=2 -isystem ${TESSERA_PEERS}/include)
    list(APPEND libraries ${TESSERA_PEER_LINK} -lxsmm)
  endif()
endmacro()

# They may need a newer C library than the system's, so a program starts through their own loader.
set(sysroot ${TESSERA_PEERS}/x86_64-conda-linux-gnu/sysroot/lib64)
set(TESSERA_PEER_COMPILE -idirafter ${TESSERA_PEERS}/include)
set(TESSERA_PEER_LINK -L${TESSERA_PEERS}/lib -Wl,--allow-shlib-undefined)
set(TESSERA_PEER_RUN ${CMAKE_COMMAND} -E env OMP_NUM_THREADS=1)
if(EXISTS ${sysroot})
  list(APPEND TESSERA_PEER_RUN
    ${sysroot}/ld-linux-x86-64.so.2
    --library-path ${sysroot}:${TESSERA_PEERS}/lib/ollama:${TESSERA_PEERS}/lib)
endif()
