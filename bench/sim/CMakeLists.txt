# `ninja bench-sim` runs it.
if(TESSERA_SIMULATOR)
  add_custom_target(bench-sim
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/checking.py $<TARGET_FILE:tessera-sim>
    DEPENDS tessera tessera-sim USES_TERMINAL VERBATIM)
endif()
