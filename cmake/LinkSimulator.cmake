# Run by CPack: puts the packaged tessera-sim on PATH.

file(MAKE_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}/usr/bin")
file(CREATE_LINK "../..${CPACK_PACKAGING_INSTALL_PREFIX}/bin/tessera-sim"
  "${CPACK_TEMPORARY_DIRECTORY}/usr/bin/tessera-sim${CPACK_TESSERA_SUFFIX}" SYMBOLIC)
