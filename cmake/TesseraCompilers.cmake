# Which compilers can load the plugin. The installed package includes this too.

set(TESSERA_LANGUAGES C CXX CUDA HIP)
set(TESSERA_CLANG_MAJORS 19 20 21 22)

# Names the Clang that a build is for. Its libraries keep their ABI within one minor version.
function(tessera_set_clang_version major minor)
  math(EXPR next "${minor} + 1")
  set(TESSERA_CLANG_MAJOR ${major} PARENT_SCOPE)
  set(TESSERA_CLANG_VERSION ${major}.${minor} PARENT_SCOPE)
  set(TESSERA_NEXT_CLANG_VERSION ${major}.${next} PARENT_SCOPE)
endfunction()

# Lists the project's compilers that Tessera can be built for, and their versions, as in 19.1.
# Those of kernels come first.
function(tessera_project_clangs paths_result versions_result)
  set(paths "")
  set(versions "")
  foreach(language HIP CUDA CXX C)
    string(REGEX MATCH "^([0-9]+)[.][0-9]+" version "${CMAKE_${language}_COMPILER_VERSION}")
    if(CMAKE_${language}_COMPILER_ID STREQUAL "Clang" AND CMAKE_MATCH_1 IN_LIST TESSERA_CLANG_MAJORS)
      list(APPEND paths "${CMAKE_${language}_COMPILER}")
      list(APPEND versions ${version})
    endif()
  endforeach()
  set(${paths_result} "${paths}" PARENT_SCOPE)
  set(${versions_result} "${versions}" PARENT_SCOPE)
endfunction()

# Sets `result` to an explanation if no enabled language has such a compiler.
function(tessera_check_compilers result)
  set(usable FALSE)
  set(found "")
  set(wrong_clang "")
  foreach(language ${TESSERA_LANGUAGES})
    if(NOT CMAKE_${language}_COMPILER_LOADED)
      continue()
    endif()
    set(id "${CMAKE_${language}_COMPILER_ID}")
    set(version "${CMAKE_${language}_COMPILER_VERSION}")
    set(line "\n  ${language}: ${id} ${version} (${CMAKE_${language}_COMPILER})")
    string(APPEND found "${line}")
    if(NOT id STREQUAL "Clang")
      continue()
    elseif(version VERSION_GREATER_EQUAL TESSERA_CLANG_VERSION AND
           version VERSION_LESS TESSERA_NEXT_CLANG_VERSION)
      set(usable TRUE)
    else()
      string(APPEND wrong_clang "${line}")
    endif()
  endforeach()

  set(rule "This build of Tessera's plugin loads only into Clang ${TESSERA_CLANG_VERSION}")
  set(${result} "" PARENT_SCOPE)
  if(found AND NOT usable)
    set(${result} "${rule}, but this project's compilers are:${found}
Configure a fresh build directory with -DCMAKE_C_COMPILER=clang-${TESSERA_CLANG_MAJOR} \
-DCMAKE_CXX_COMPILER=clang++-${TESSERA_CLANG_MAJOR}, and likewise for CUDA and HIP." PARENT_SCOPE)
  elseif(wrong_clang)
    message(WARNING "${rule}, so Tessera::plugin leaves these languages alone:${wrong_clang}")
  endif()
endfunction()
