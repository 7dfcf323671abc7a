# The public libraries. Each checks which compiler is running, and then loads the real one.

list(JOIN TESSERA_CLANG_MAJORS ", " majors)
add_library(tessera-loader OBJECT Loader.cpp)
tessera_use_llvm(tessera-loader)
target_compile_definitions(tessera-loader PRIVATE TESSERA_CLANG="${TESSERA_CLANG}"
  TESSERA_CLANG_BANNER="${TESSERA_CLANG_BANNER}" TESSERA_CLANG_MAJORS="${majors}")

# Makes `target` from `source`, as the loader of the library `real`.
function(tessera_add_loader target source real)
  set_target_properties(${real} PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/tessera>)

  # ccache hashes the file that -fplugin= names, so that must change with the real one.
  set(identity ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  add_custom_command(OUTPUT ${identity}
    COMMAND ${CMAKE_COMMAND} -Dlibrary=$<TARGET_FILE:${real}> -Doutput=${identity}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/Identify.cmake
    DEPENDS ${real} Identify.cmake VERBATIM)

  add_library(${target} SHARED ${source} ${identity})
  tessera_use_llvm(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/headers)
  target_compile_definitions(${target} PRIVATE TESSERA_LIBRARY="$<TARGET_FILE_NAME:${real}>"
    LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1)
  target_link_libraries(${target} PRIVATE tessera-loader ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE LINKER:--no-undefined,-Bsymbolic)
endfunction()

tessera_add_loader(tessera Plugin.cpp tessera-clang)
tessera_add_loader(tessera-lower Lowering.cpp tessera-passes)

# A Clang that is linked statically may lack a symbol, or export none. The build is the time to know.
add_custom_command(TARGET tessera POST_BUILD
  COMMAND ${TESSERA_CLANG} -fplugin=$<TARGET_FILE:tessera> -fsyntax-only -x c /dev/null VERBATIM)
