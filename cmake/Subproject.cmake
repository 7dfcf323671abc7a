# Prepares a build inside another project (FetchContent or add_subdirectory).

if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "Tessera runs inside the compiler, so a cross build cannot build it. "
                      "Install it on the build machine and use find_package(Tessera).")
endif()

# The outer project's flags are meant for its own program. With sanitizers, libc++
# or a debug standard library, the plugin would not load into Clang.
foreach(configuration ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  string(TOUPPER ${configuration} configuration)
  set(CMAKE_CXX_FLAGS_${configuration} "")
  set(CMAKE_EXE_LINKER_FLAGS_${configuration} "")
  set(CMAKE_SHARED_LINKER_FLAGS_${configuration} "")
  set(CMAKE_${configuration}_POSTFIX "")
endforeach()
set(CMAKE_CXX_FLAGS "-O2 -DNDEBUG")
set(CMAKE_EXE_LINKER_FLAGS "")
set(CMAKE_SHARED_LINKER_FLAGS "")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)
set_directory_properties(PROPERTIES
  COMPILE_DEFINITIONS "" COMPILE_OPTIONS "" INCLUDE_DIRECTORIES ""
  LINK_LIBRARIES "" LINK_OPTIONS "")
