# find_package(Tessera [COMPONENTS plugin clang lowering sim]); see docs/building.md.

# find_package keeps this from the project, whose own policies may be far older.
cmake_policy(VERSION 3.15...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/TesseraClang.cmake")

if(NOT Tessera_FIND_COMPONENTS OR "plugin" IN_LIST Tessera_FIND_COMPONENTS)
  tessera_check_compilers(Tessera_NOT_FOUND_MESSAGE)
  if(Tessera_NOT_FOUND_MESSAGE)
    set(Tessera_FOUND FALSE)
    return()
  endif()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/TesseraTargets.cmake")

# Where LLVM is static, Tessera::lowering names its targets.
get_target_property(_tessera_links Tessera::lowering INTERFACE_LINK_LIBRARIES)
if("lowering" IN_LIST Tessera_FIND_COMPONENTS AND "LLVMPasses" IN_LIST _tessera_links)
  enable_language(C)
  find_package(LLVM REQUIRED CONFIG PATHS "${TESSERA_LLVM_DIR}" NO_DEFAULT_PATH)
endif()
unset(_tessera_links)

# The installation's hash goes on the command line, and every build looks for another. So objects
# are compiled again even where the new files are the older ones.
file(GLOB _tessera_build RELATIVE "${CMAKE_CURRENT_LIST_DIR}" CONFIGURE_DEPENDS
  "${CMAKE_CURRENT_LIST_DIR}/build-*")
set_property(TARGET Tessera::plugin PROPERTY INTERFACE_COMPILE_DEFINITIONS
  "TESSERA_DETAIL_BUILD=${_tessera_build}")
unset(_tessera_build)

include("${CMAKE_CURRENT_LIST_DIR}/TesseraImport.cmake")

foreach(component ${Tessera_FIND_COMPONENTS})
  if(TARGET Tessera::${component})
    set(Tessera_${component}_FOUND TRUE)
  elseif(Tessera_FIND_REQUIRED_${component})
    set(Tessera_NOT_FOUND_MESSAGE "This installation of Tessera has no component '${component}'.")
    set(Tessera_FOUND FALSE)
  endif()
endforeach()
