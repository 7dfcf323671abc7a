# Finds the LLVM and Clang to build for, and defines how Tessera's own code is compiled.

include(${CMAKE_CURRENT_LIST_DIR}/TesseraCompilers.cmake)
list(JOIN TESSERA_CLANG_MAJORS ", " supported)

# Sets `result` to the folder of LLVM's CMake package beside `clang`, if there is one.
function(tessera_find_llvm_of clang result)
  execute_process(COMMAND ${clang} -print-resource-dir
    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  cmake_path(SET folder NORMALIZE "${resources}/../../cmake/llvm")
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

# The Clang that will load the plugin is the one that LLVM_DIR names, or else the project's own, or
# else the newest there is. Its headers are the only right ones, so no others stand in for them.
if(NOT LLVM_DIR)
  tessera_project_clangs(clangs versions)
  list(POP_FRONT clangs clang)
  if(NOT clang)
    set(names ${TESSERA_CLANG_MAJORS})
    list(REVERSE names)
    list(TRANSFORM names PREPEND clang-)
    foreach(name ${names} clang amdclang)
      unset(candidate)
      find_program(candidate ${name} NO_CACHE)
      if(candidate)
        tessera_find_llvm_of(${candidate} folder)
        if(EXISTS ${folder}/LLVMConfig.cmake)
          set(clang ${candidate})
          break()
        endif()
      endif()
    endforeach()
  endif()
  if(clang)
    tessera_find_llvm_of(${clang} folder)
    set(LLVM_DIR ${folder} CACHE PATH "The folder of LLVMConfig.cmake" FORCE)
    set(only NO_DEFAULT_PATH)
  endif()
else()
  set(only NO_DEFAULT_PATH)
endif()
set(wanted "${LLVM_DIR}")
find_package(LLVM QUIET CONFIG ${only})

if(NOT LLVM_FOUND OR NOT EXISTS "${LLVM_INCLUDE_DIR}/clang/Sema/Sema.h")
  unset(LLVM_DIR CACHE)
  if(wanted)
    set(wanted " Those that belong to ${wanted} are missing.")
  endif()
  message(FATAL_ERROR
    "Building Tessera needs the headers and the CMake package of LLVM and Clang (${supported})."
    "${wanted} Install llvm-N-dev and libclang-N-dev (Debian), llvmdev and clangdev (conda-forge) "
    "or rocm-llvm-dev (ROCm), or set LLVM_DIR to <prefix>/lib/cmake/llvm.")
elseif(NOT LLVM_VERSION_MAJOR IN_LIST TESSERA_CLANG_MAJORS)
  set(found ${LLVM_DIR})
  unset(LLVM_DIR CACHE)
  message(FATAL_ERROR "Tessera builds for Clang ${supported}, but ${found} is LLVM "
    "${LLVM_PACKAGE_VERSION}. Set CMAKE_CXX_COMPILER to one of those, or LLVM_DIR to its "
    "<prefix>/lib/cmake/llvm.")
endif()
find_program(TESSERA_CLANG clang REQUIRED PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
find_program(TESSERA_CLANGXX clang++ REQUIRED PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
tessera_set_clang_version(${LLVM_VERSION_MAJOR} ${LLVM_VERSION_MINOR})
execute_process(COMMAND ${TESSERA_CLANG} --version OUTPUT_VARIABLE banner)
string(REGEX MATCH "[^\n]*" TESSERA_CLANG_BANNER "${banner}")
message(STATUS "Building Tessera for ${TESSERA_CLANG_BANNER}: ${TESSERA_CLANG}")

if(NOT PROJECT_IS_TOP_LEVEL)
  option(TESSERA_CHECK_COMPILERS "Require a compiler that can load the plugin" ON)
  if(TESSERA_CHECK_COMPILERS)
    tessera_check_compilers(problem)
    if(problem)
      message(FATAL_ERROR "${problem}")
    endif()
  endif()
endif()

# What a program of its own links. A plugin links none of it: it uses the compiler's copy.
if(TARGET LLVM)
  set(TESSERA_LLVM_LIBRARIES LLVM)
else()
  llvm_map_components_to_libnames(TESSERA_LLVM_LIBRARIES
    Passes IRReader Linker ${LLVM_TARGETS_TO_BUILD})
endif()

# Compiles `target` as code that includes LLVM's headers.
function(tessera_use_llvm target)
  separate_arguments(definitions NATIVE_COMMAND ${LLVM_DEFINITIONS})
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE
    ${definitions} -fno-exceptions -Wall -Wextra
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
    $<$<BOOL:${TESSERA_ASSERTIONS}>:-UNDEBUG>
    $<$<BOOL:${TESSERA_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Parsing LLVM's headers would take three quarters of the build.
set(TESSERA_ADT_HEADERS <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h>
  <llvm/ADT/SmallVectorExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>
  <llvm/Support/FormatVariadic.h>)
set(TESSERA_IR_HEADERS ${TESSERA_ADT_HEADERS} <llvm/Analysis/LoopInfo.h> <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/IR/PassManager.h> <llvm/IR/IntrinsicsAMDGPU.h> <llvm/IR/IntrinsicsNVPTX.h>
  <llvm/IR/IntrinsicsX86.h>)
