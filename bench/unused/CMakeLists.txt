# `ninja bench-unused` runs it.
add_custom_target(bench-unused
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/measure.py
          --clang=${TESSERA_CLANGXX} --config=${PROJECT_BINARY_DIR}/tessera.cfg
  DEPENDS tessera tessera-lower USES_TERMINAL VERBATIM)
