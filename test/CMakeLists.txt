configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Programs that tests of one area need.
file(GLOB tools CONFIGURE_DEPENDS */*/CMakeLists.txt)
foreach(tool ${tools})
  cmake_path(GET tool PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
