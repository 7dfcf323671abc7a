# Offers tessera_target_sources() to an outer project, and in the installed package.

include(${CMAKE_CURRENT_LIST_DIR}/TesseraSources.cmake)
tessera_import_clang(${TESSERA_CLANG} ${PROJECT_BINARY_DIR} GLOBAL)

if(PROJECT_IS_TOP_LEVEL)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/TesseraImport.cmake.in TesseraImport.cmake @ONLY)
  install(FILES cmake/TesseraSources.cmake cmake/TesseraCompile.cmake cmake/TesseraFlags.cmake
    ${PROJECT_BINARY_DIR}/TesseraImport.cmake DESTINATION lib/cmake/Tessera)
endif()
