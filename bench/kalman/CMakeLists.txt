# `ninja bench-kalman` times examples/kalman.h beside the same filter in Eigen alone.
find_path(TESSERA_EIGEN Eigen/Cholesky PATH_SUFFIXES eigen3)
if(NOT TESSERA_EIGEN)
  add_custom_target(bench-kalman COMMAND ${CMAKE_COMMAND} -E echo "Eigen is missing; nothing to time")
  return()
endif()

set(examples ${PROJECT_SOURCE_DIR}/examples)
file(GLOB headers ${PROJECT_SOURCE_DIR}/headers/tessera/detail/matrix_*.h)
set(sources Eigen.cpp Main.cpp Tessera.cpp)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_custom_command(OUTPUT kalman
  COMMAND ${TESSERA_CLANGXX} -std=c++17 -O3 -march=native -DNDEBUG -fplugin=$<TARGET_FILE:tessera>
          -isystem ${TESSERA_EIGEN} -I ${examples} ${sources} -o kalman
  DEPENDS tessera ${sources} Filters.h ${examples}/kalman.h ${headers})
add_custom_target(bench-kalman COMMAND ./kalman DEPENDS kalman USES_TERMINAL)
