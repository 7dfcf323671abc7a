//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Diagnoses code that Clang accepts, but that does not mean what it seems to.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_BF16_CHECKS_H
#define TESSERA_PLUGIN_BF16_CHECKS_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"

namespace tessera {

class BF16Checks {
public:
  explicit BF16Checks(clang::ASTContext &Context);

  void check(const clang::Stmt &S);

  /// Withholds fix-its in \p D: its text serves other types as well.
  void noteInstantiation(const clang::Decl &D) { Instantiations.push_back(&D); }

private:
  void checkMixing(clang::SourceLocation Operator, const clang::Expr &Left,
                   const clang::Expr &Right, bool IsAssignment);
  void checkReinterpretation(const clang::ImplicitCastExpr &Cast);
  void checkMatrixProduct(const clang::BinaryOperator &Product);

  /// False in a system header, which the user cannot change, and the second
  /// time, since each instantiation repeats its template.
  bool shouldReport(unsigned ID, clang::SourceLocation Where);
  /// Suggests \p Before and \p After round \p E, if its text can be edited.
  void suggest(const clang::DiagnosticBuilder &Report, const clang::Expr &E,
               llvm::StringRef Before, llvm::StringRef After) const;

  clang::ASTContext &Context;
  unsigned Mixing, Reinterpretation, SumInBytes;
  llvm::DenseSet<std::pair<unsigned, clang::SourceLocation>> Reported;
  std::vector<const clang::Decl *> Instantiations;
};

} // namespace tessera

#endif // TESSERA_PLUGIN_BF16_CHECKS_H
