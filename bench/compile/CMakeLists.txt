# `ninja bench-compile` runs it.
add_custom_target(bench-compile
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cost.py
          --clang=${TESSERA_CLANGXX} --build=${PROJECT_BINARY_DIR}
  DEPENDS tessera tessera-lower USES_TERMINAL VERBATIM)
