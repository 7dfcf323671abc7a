# Installs a relocatable tree. Its directories are fixed, because tessera.cfg, the
# plugin and the simulator find the other parts relative to themselves.

include(CMakePackageConfigHelpers)
write_basic_package_version_file(TesseraConfigVersion.cmake COMPATIBILITY AnyNewerVersion
  ARCH_INDEPENDENT)

install(TARGETS tessera DESTINATION lib)
install(TARGETS tessera-lower tessera-plugin tessera-lowering EXPORT Tessera DESTINATION lib)
if(TESSERA_SIMULATOR)
  install(TARGETS tessera-sim EXPORT Tessera DESTINATION bin)
  install(TARGETS tessera-sim-runtime tessera-sim-plugin DESTINATION lib)
  install(DIRECTORY sim/include DESTINATION share/tessera/sim)
endif()
install(DIRECTORY headers/tessera DESTINATION include)
install(FILES cmake/tessera.cfg DESTINATION .)
install(FILES ${PROJECT_BINARY_DIR}/lib/tessera/has_builtin.h DESTINATION lib/tessera)
install(FILES LICENSE DESTINATION share/doc/tessera)

install(EXPORT Tessera NAMESPACE Tessera:: FILE TesseraTargets.cmake DESTINATION lib/cmake/Tessera)
install(FILES cmake/TesseraConfig.cmake cmake/TesseraCompilers.cmake
  ${PROJECT_BINARY_DIR}/TesseraConfigVersion.cmake DESTINATION lib/cmake/Tessera)
install(CODE [[
  set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  cmake_path(ABSOLUTE_PATH prefix)
  set(installing TRUE)]] SCRIPT cmake/Stamp.cmake)
