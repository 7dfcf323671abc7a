# A user's project. LANGUAGES names what to compile with Tessera.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES ${LANGUAGES})

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Tessera GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(Tessera)
else()
  find_package(Tessera 0.1 REQUIRED)
endif()

foreach(language ${LANGUAGES})
  set(source tile.cu)
  if(language STREQUAL C)
    set(source main.c)
  endif()
  configure_file(../${source} ${language}/${source} COPYONLY)
  set(source ${PROJECT_BINARY_DIR}/${language}/${source})
  set_source_files_properties(${source} PROPERTIES LANGUAGE ${language})
  add_executable(in-${language} ${source})
  target_include_directories(in-${language} PRIVATE ..)
  target_link_libraries(in-${language} PRIVATE Tessera::plugin)
endforeach()

# The project's C++ compiler builds this, whichever it is.
if(REPOSITORY)
  enable_language(CXX)
  add_executable(kept)
  tessera_target_sources(kept ../main.c LANGUAGE CXX)
endif()

if(TARGET in-CXX)
  target_precompile_headers(in-CXX PRIVATE <tessera/wmma.h>)
endif()
if(TARGET Tessera::sim)
  add_custom_target(simulate
    COMMAND Tessera::sim --arch=sm_80 ${PROJECT_SOURCE_DIR}/../tile.cu
    COMMAND Tessera::sim --arch=gfx1100 ${PROJECT_SOURCE_DIR}/../tile.cu VERBATIM)
endif()
