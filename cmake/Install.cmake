# Installs a relocatable tree. Its directories are fixed, because tessera.cfg, the
# plugin and the simulator find the other parts relative to themselves.

include(CMakePackageConfigHelpers)
write_basic_package_version_file(TesseraVersion.cmake COMPATIBILITY AnyNewerVersion
  ARCH_INDEPENDENT)
file(CONFIGURE OUTPUT TesseraClang.cmake CONTENT [[
# The Clang that this installation is for.
include("${CMAKE_CURRENT_LIST_DIR}/TesseraCompilers.cmake")
tessera_set_clang_version(@LLVM_VERSION_MAJOR@ @LLVM_VERSION_MINOR@)
set(TESSERA_LLVM_DIR "@LLVM_DIR@")
]] @ONLY)

install(TARGETS tessera tessera-lower DESTINATION lib)
install(TARGETS tessera-clang DESTINATION lib/tessera)
install(TARGETS tessera-passes tessera-plugin tessera-lowering EXPORT Tessera DESTINATION lib/tessera)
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
  cmake/TesseraConfigVersion.cmake ${PROJECT_BINARY_DIR}/TesseraVersion.cmake
  ${PROJECT_BINARY_DIR}/TesseraClang.cmake DESTINATION lib/cmake/Tessera)
install(CODE [[
  set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  cmake_path(ABSOLUTE_PATH prefix)
  set(installing TRUE)]] SCRIPT cmake/Stamp.cmake)
