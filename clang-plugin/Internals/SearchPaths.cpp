//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A plugin loads after the driver has built the command line, so it changes
/// the preprocessor that is already there.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

using namespace clang;

namespace tessera {

/// The installation, in whose lib/tessera this library lies.
static SmallString<256> prefix() {
  Dl_info Library{};
  dladdr(reinterpret_cast<void *>(&prefix), &Library);
  SmallString<256> Path(llvm::sys::path::parent_path(
      llvm::sys::path::parent_path(Library.dli_fname)));
  llvm::sys::path::append(Path, "..");
  return Path;
}

void addIncludeDirectory(CompilerInstance &Compiler) {
  SmallString<256> Path(prefix());
  llvm::sys::path::append(Path, "include");
  if (auto Directory = Compiler.getFileManager().getOptionalDirectoryRef(Path))
    Compiler.getPreprocessor().getHeaderSearchInfo().AddSystemSearchPath(
        DirectoryLookup(*Directory, SrcMgr::C_System, /*isFramework=*/false));
}

void addDependency(CompilerInstance &Compiler) {
  SmallString<256> Path(prefix());
  llvm::sys::path::append(Path, "lib", "tessera", "build.h");
  PPCallbacks *Listeners = Compiler.getPreprocessor().getPPCallbacks();
  if (Listeners && !Compiler.getDependencyOutputOpts().OutputFile.empty())
    Listeners->HasInclude({}, Path, /*IsAngled=*/false,
                          Compiler.getFileManager().getOptionalFileRef(Path),
                          SrcMgr::C_User);
}

} // namespace tessera
