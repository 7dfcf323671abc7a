# Writes the header that makes __has_builtin true for Tessera's builtins in clang-scan-deps.
#
# That program loads no plugin, so only a macro can change its answer. A macro cannot call the
# __has_builtin that it replaces, so the header first asks about every builtin that Clang has.

# Each version of Clang has moved some tables from .def to .inc.
set(tables Builtins BuiltinTemplates BuiltinsAArch64 BuiltinsAMDGPU BuiltinsARM BuiltinsNVPTX
  BuiltinsPPC BuiltinsRISCV BuiltinsSystemZ BuiltinsWebAssembly BuiltinsX86 BuiltinsX86_64)
list(TRANSFORM tables APPEND ".[di][en][fc]")
set(stock __is_target_arch __is_target_environment __is_target_os __is_target_vendor
  __make_integer_seq __type_pack_element)
list(TRANSFORM tables PREPEND ${LLVM_INCLUDE_DIR}/clang/Basic/)
file(GLOB tables ${tables})
foreach(table ${tables})
  file(READ ${table} text)
  string(REGEX MATCHALL "( BI| BTK|BUILTIN\\()[A-Za-z0-9_]+" names "${text}")
  list(TRANSFORM names REPLACE "^( BI| BTK|BUILTIN\\()" "")
  list(APPEND stock ${names})
endforeach()
list(REMOVE_DUPLICATES stock)
list(TRANSFORM stock REPLACE ".+" "#if __has_builtin(\\0)\n#define TESSERA_HAS_\\0 1\n#endif\n")

file(GLOB features ${PROJECT_SOURCE_DIR}/clang-plugin/*/*Feature.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${features})
set(own "")
foreach(feature ${features})
  file(READ ${feature} text)
  string(REGEX MATCHALL "{\"__builtin_[a-z0-9_]+\",[ \n]+Builtin::" names "${text}")
  list(TRANSFORM names REPLACE "[^_]+([a-z0-9_]+)[^_]+" "#define TESSERA_HAS_\\1 1\n")
  list(APPEND own ${names})
endforeach()

# The wmma builtins are named after the rows of the table of operations.
set(operations ${PROJECT_SOURCE_DIR}/builtins/IR/Wmma.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${operations})
file(READ ${operations} text)
string(REGEX MATCHALL "{WmmaOp::[A-Za-z]+, +\"[a-z_]+\"" names "${text}")
list(TRANSFORM names REPLACE ".+\"([a-z_]+)\"" "#define TESSERA_HAS___builtin_wmma_\\1 1\n")
list(APPEND own ${names})

# Type traits and a few builtins are keywords.
string(CONCAT text "#pragma clang system_header\n" ${stock} ${own} "#undef __has_builtin\n"
  "#define __has_builtin(name) (TESSERA_HAS_##name || !__is_identifier(name))\n")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/tessera/has_builtin.h CONTENT "${text}" @ONLY)
