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

static StringRef ownPath() {
  Dl_info Library;
  return dladdr(reinterpret_cast<void *>(&ownPath), &Library)
             ? Library.dli_fname
             : "";
}

void addIncludeDirectory(CompilerInstance &Compiler) {
  SmallString<256> Path(llvm::sys::path::parent_path(ownPath()));
  llvm::sys::path::append(Path, "..", "include");
  if (auto Directory = Compiler.getFileManager().getOptionalDirectoryRef(Path))
    Compiler.getPreprocessor().getHeaderSearchInfo().AddSystemSearchPath(
        DirectoryLookup(*Directory, SrcMgr::C_System, /*isFramework=*/false));
}

void addDependency(CompilerInstance &Compiler) {
  SmallString<256> Path(llvm::sys::path::parent_path(ownPath()));
  llvm::sys::path::append(Path, "tessera", "build.h");
  PPCallbacks *Listeners = Compiler.getPreprocessor().getPPCallbacks();
  if (Listeners && !Compiler.getDependencyOutputOpts().OutputFile.empty())
    Listeners->HasInclude({}, Path, /*IsAngled=*/false,
                          Compiler.getFileManager().getOptionalFileRef(Path),
                          SrcMgr::C_User);
}

} // namespace tessera
