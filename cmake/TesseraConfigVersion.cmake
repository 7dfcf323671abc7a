# Tells find_package whether this installation will do. One that is for another Clang than the
# project's will not, so the search goes on among those that are installed side by side.

cmake_policy(VERSION 3.15...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/TesseraVersion.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TesseraClang.cmake")

if(NOT Tessera_FIND_COMPONENTS OR "plugin" IN_LIST Tessera_FIND_COMPONENTS)
  tessera_project_clangs(paths wanted)
elseif("lowering" IN_LIST Tessera_FIND_COMPONENTS AND LLVM_FOUND)
  set(wanted ${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR})
else()
  set(wanted "")
endif()

if(wanted AND NOT TESSERA_CLANG_VERSION IN_LIST wanted)
  list(GET wanted 0 wanted)
  string(APPEND PACKAGE_VERSION
    " (built for Clang ${TESSERA_CLANG_VERSION}; this project needs a build for ${wanted})")
  set(PACKAGE_VERSION_UNSUITABLE TRUE)
endif()
