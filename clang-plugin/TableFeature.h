//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the features share whose builtins are the rows of a table of
/// operations.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_TABLEFEATURE_H
#define TESSERA_PLUGIN_TABLEFEATURE_H

#include "Call.h"
#include "Feature.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace tessera {

class TableFeature : public Feature {
protected:
  void addBuiltin(const llvm::Twine &Name, bool HasResult) {
    Builtins.push_back({Names.insert(Name.str()).first->getKey(),
                        HasResult ? Builtin::Explicit : Builtin::Void});
  }

  /// As check(). \returns whether the call is correct.
  virtual bool read(Call &C) = 0;

private:
  llvm::ArrayRef<Builtin> builtins() const final { return Builtins; }

  void check(Call &C) final {
    // A wrapper holds a call for each variant, and they would all fail alike.
    const clang::FunctionDecl *Caller = C.caller();
    if (!FailedWrappers.contains(Caller) && !read(C) && Caller &&
        Caller->hasAttr<clang::ArtificialAttr>())
      FailedWrappers.insert(Caller);
  }

  llvm::StringSet<> Names;
  llvm::SmallVector<Builtin> Builtins;
  llvm::DenseSet<const clang::FunctionDecl *> FailedWrappers;
};

} // namespace tessera

#endif // TESSERA_PLUGIN_TABLEFEATURE_H
