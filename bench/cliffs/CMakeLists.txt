# `ninja bench-cliffs` builds and runs it.
set(compile ${TESSERA_CLANGXX} -std=c++17 -march=native -fplugin=$<TARGET_FILE:tessera>)
set(objects)
foreach(part Main:O2 Loops:O3 RowMajor:O3 Spellings:O3 Subscripts:O2 Subscripts:O3 Wmma:O3)
  string(REGEX MATCH "(.*):(.*)" part ${part})
  set(object ${CMAKE_MATCH_1}-${CMAKE_MATCH_2}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${compile} -${CMAKE_MATCH_2} -DLEVEL=${CMAKE_MATCH_2}
            -c ${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_MATCH_1}.cpp -o ${object}
    DEPENDS tessera ${CMAKE_MATCH_1}.cpp Cliffs.h)
  list(APPEND objects ${object})
endforeach()
add_custom_command(OUTPUT cliffs COMMAND ${TESSERA_CLANGXX} ${objects} -o cliffs DEPENDS ${objects})
add_custom_target(bench-cliffs COMMAND ./cliffs DEPENDS cliffs USES_TERMINAL)
