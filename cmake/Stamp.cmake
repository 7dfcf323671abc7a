# Gives the tree in `prefix` its identity: a hash of all that decides what Tessera compiles.
# It runs after the libraries are linked, and again, with `installing` set, in an installation.

file(GLOB_RECURSE parts "${prefix}/include/tessera/*.h")
set(hashes "")
foreach(library libtessera libtessera-lower tessera/libtessera-clang tessera/libtessera-passes)
  list(APPEND parts "${prefix}/lib/${library}.so")
endforeach()
foreach(part ${parts})
  file(SHA256 "${part}" hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 build ${hashes})

# Unlike an installed file, which keeps its time, this is newer than any object that it outdates.
configure_file("${CMAKE_CURRENT_LIST_DIR}/build.h.in" "${prefix}/lib/tessera/build.h" @ONLY)

if(installing)
  set(marker "lib/cmake/Tessera/build-${build}")
  file(GLOB outdated "${prefix}/lib/cmake/Tessera/build-*")
  file(REMOVE "${prefix}/${marker}" ${outdated})
  file(TOUCH "${prefix}/${marker}")
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES
    "${CMAKE_INSTALL_PREFIX}/lib/tessera/build.h" "${CMAKE_INSTALL_PREFIX}/${marker}")
endif()
