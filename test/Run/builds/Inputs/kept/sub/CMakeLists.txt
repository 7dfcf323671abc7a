add_custom_command(OUTPUT generated.h COMMAND ${CMAKE_COMMAND} -E touch generated.h)
add_custom_target(generate DEPENDS generated.h)
target_include_directories(kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

tessera_target_sources(kernels "../with space/kernel.c" OPTIONS -DNAME=in_c DEPENDS generate)
foreach(name in_cxx again)
  tessera_target_sources(kernels "../with space/kernel.c" LANGUAGE CXX OPTIONS -DNAME=${name}
    DEPENDS generate)
endforeach()
