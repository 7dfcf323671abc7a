# Which compilers can load the plugin. The installed package includes this too.

set(TESSERA_LANGUAGES C CXX CUDA HIP)
# Clang's libraries keep their ABI within one minor version.
set(TESSERA_CLANG_VERSION 22.1)
set(TESSERA_NEXT_CLANG_VERSION 22.2)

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

  set(rule "Tessera's plugin loads only into Clang ${TESSERA_CLANG_VERSION}")
  set(${result} "" PARENT_SCOPE)
  if(found AND NOT usable)
    set(${result} "${rule}, but this project's compilers are:${found}
Configure a fresh build directory with -DCMAKE_C_COMPILER=clang-22 \
-DCMAKE_CXX_COMPILER=clang++-22, and likewise for CUDA and HIP." PARENT_SCOPE)
  elseif(wrong_clang)
    message(WARNING "${rule}, so Tessera::plugin leaves these languages alone:${wrong_clang}")
  endif()
endfunction()
