# find_package(Tessera [COMPONENTS plugin lowering sim]); see docs/building.md.

if(NOT Tessera_FIND_COMPONENTS OR "plugin" IN_LIST Tessera_FIND_COMPONENTS)
  include("${CMAKE_CURRENT_LIST_DIR}/TesseraCompilers.cmake")
  tessera_check_compilers(Tessera_NOT_FOUND_MESSAGE)
  if(Tessera_NOT_FOUND_MESSAGE)
    set(Tessera_FOUND FALSE)
    return()
  endif()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/TesseraTargets.cmake")

foreach(component ${Tessera_FIND_COMPONENTS})
  if(TARGET Tessera::${component})
    set(Tessera_${component}_FOUND TRUE)
  elseif(Tessera_FIND_REQUIRED_${component})
    set(Tessera_NOT_FOUND_MESSAGE "This installation of Tessera has no component '${component}'.")
    set(Tessera_FOUND FALSE)
  endif()
endforeach()
