# Finds LLVM and Clang 22, and defines how Tessera's own code is compiled.

include(${CMAKE_CURRENT_LIST_DIR}/TesseraCompilers.cmake)
find_package(LLVM ${TESSERA_CLANG_VERSION} QUIET CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND OR NOT EXISTS "${LLVM_INCLUDE_DIR}/clang/Sema/Sema.h")
  message(FATAL_ERROR
    "Building Tessera needs the headers and libraries of LLVM and Clang ${TESSERA_CLANG_VERSION}. "
    "Install llvm-22-dev and libclang-22-dev, or set LLVM_DIR to <prefix>/lib/cmake/llvm.")
endif()
find_program(TESSERA_CLANG clang REQUIRED PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
find_program(TESSERA_CLANGXX clang++ REQUIRED PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)

# Compiles `target` as code that includes LLVM's headers.
function(tessera_use_llvm target)
  separate_arguments(definitions NATIVE_COMMAND ${LLVM_DEFINITIONS})
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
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
  <llvm/IR/PassManager.h>)
