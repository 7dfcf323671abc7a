# `cpack` builds a Debian package. Its prefix is one that find_package searches.

# The package for the newest Clang is tessera, and those beside it are tessera-19 and so on.
list(GET TESSERA_CLANG_MAJORS -1 newest)
set(CPACK_TESSERA_SUFFIX "")
if(NOT TESSERA_CLANG_MAJOR EQUAL newest)
  set(CPACK_TESSERA_SUFFIX -${TESSERA_CLANG_MAJOR})
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tessera${CPACK_TESSERA_SUFFIX})
set(CPACK_PACKAGE_CONTACT "The Tessera project")
set(CPACK_PACKAGE_DESCRIPTION "The plugin, its lowering library, headers, CMake package and GPU simulator.")
set(CPACK_PACKAGING_INSTALL_PREFIX /opt/${CPACK_PACKAGE_NAME})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see these: Clang loads the plugin, and the simulator runs both.
if(LLVM_TOOLS_BINARY_DIR STREQUAL "/usr/lib/llvm-${LLVM_VERSION_MAJOR}/bin")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-${LLVM_VERSION_MAJOR} (>= 1:${LLVM_VERSION}), lld-${LLVM_VERSION_MAJOR}")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS llvm-${LLVM_VERSION_MAJOR}-dev)
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/postinst postinst @ONLY)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/postinst)
if(TESSERA_SIMULATOR)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/LinkSimulator.cmake)
endif()
include(CPack)
