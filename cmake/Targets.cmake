# The public targets, which are the same in the build tree and in an installation.

set(root "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>>")

# Makes an interface library known as Tessera::`name`.
function(tessera_add_interface name)
  add_library(tessera-${name} INTERFACE)
  add_library(Tessera::${name} ALIAS tessera-${name})
  set_target_properties(tessera-${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(tessera-${name} SYSTEM INTERFACE
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:include>)
endfunction()

# Tessera::plugin spells out the flags of tessera.cfg, so that ccache sees the plugin.
tessera_add_interface(plugin)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/lib/tessera/build.h
  COMMAND ${CMAKE_COMMAND} -Dprefix=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_LIST_DIR}/Stamp.cmake
  DEPENDS tessera tessera-lower ${CMAKE_CURRENT_LIST_DIR}/build.h.in VERBATIM)
# Ninja compiles a target's objects without waiting for libraries, but waits for this.
add_custom_target(tessera-libraries ALL DEPENDS ${PROJECT_BINARY_DIR}/lib/tessera/build.h)
add_dependencies(tessera-plugin tessera-libraries)
foreach(language ${TESSERA_LANGUAGES})
  set(version $<${language}_COMPILER_VERSION>)
  string(CONCAT loads "$<AND:$<COMPILE_LANG_AND_ID:${language},Clang>,"
    "$<VERSION_GREATER_EQUAL:${version},${TESSERA_CLANG_VERSION}>,"
    "$<VERSION_LESS:${version},${TESSERA_NEXT_CLANG_VERSION}>>")
  target_compile_options(tessera-plugin INTERFACE
    "$<${loads}:-fplugin=${root}/lib/libtessera.so>"
    "$<${loads}:-fpass-plugin=${root}/lib/libtessera-lower.so>"
    "$<${loads}:SHELL:-fenable-matrix -Xclang -mllvm -Xclang -enable-matrix=false>"
    "$<${loads}:SHELL:-imacros \"${root}/lib/tessera/build.h\">")
endforeach()

# Tessera::lowering is for other front ends, which must use the LLVM that it was built for.
tessera_add_interface(lowering)
# CMake would refuse a plain path to an LLVM that lies inside the checkout.
target_include_directories(tessera-lowering SYSTEM INTERFACE "$<1:${LLVM_INCLUDE_DIRS}>")
target_compile_features(tessera-lowering INTERFACE cxx_std_17)
# It is linked without its loader, so that the linker sees what it needs of a static LLVM.
target_link_libraries(tessera-lowering INTERFACE tessera-passes)
if(TARGET LLVM)
  get_target_property(llvm_library LLVM LOCATION)
  target_link_libraries(tessera-lowering INTERFACE ${llvm_library})
else()
  target_link_libraries(tessera-lowering INTERFACE ${TESSERA_LLVM_LIBRARIES})
endif()

if(TESSERA_SIMULATOR)
  add_executable(Tessera::sim ALIAS tessera-sim)
  set_target_properties(tessera-sim PROPERTIES EXPORT_NAME sim)
  add_dependencies(tessera-sim tessera)
endif()
