//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks calls of Clang's own __builtin_amdgcn_image_* builtins.
///
/// Their arguments are: a store's data, the channel mask, the address, the
/// texture, a sampler and its unorm flag, the fail control and the cache
/// policy.
///
//===----------------------------------------------------------------------===//

#include "Image/ClangBuiltins.h"
#include "Target/Image.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace tessera {
namespace {

/// The row whose instruction \p Name spells, as "load_mip_2d_f32_i32" does.
const ImageAccess *accessOf(StringRef Name) {
  std::string Instruction = llvm::join(
      llvm::drop_end(llvm::to_vector(llvm::split(Name, '_')), 3), ".");
  for (const ImageAccess &Access : ImageAccess::all())
    if (Access.Instruction == Instruction || Access.Name == Instruction)
      return &Access;
  return nullptr;
}

class Checker {
public:
  Checker(ASTContext &Context, const CallExpr &E) : Context(Context), E(E) {}

  template <unsigned N>
  DiagnosticBuilder error(const Expr *At, const char (&Format)[N]) const {
    DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
    DiagnosticBuilder Report = Diagnostics.Report(
        At->getBeginLoc(),
        Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, Format));
    Report << At->getSourceRange();
    return Report;
  }

  std::optional<int64_t> constant(const Expr *Argument, StringRef What) const {
    if (auto Value = Argument->getIntegerConstantExpr(Context))
      return Value->getExtValue();
    error(Argument, "the %0 must be a constant integer") << What;
    return std::nullopt;
  }

  void checkMask(const ImageAccess &Access) const {
    bool Stores = Access.Action == ImageAccess::Store;
    const Expr *Argument = E.getArg(Stores);
    std::optional<int64_t> Mask = constant(Argument, "channel mask");
    if (!Mask)
      return;
    QualType Data = Stores ? E.getArg(0)->getType() : E.getType();
    int Channels = llvm::popcount(uint64_t(*Mask));
    if (*Mask < 1 || *Mask > 15)
      error(Argument, "the channel mask must be from 1 to 15 (was %0)")
          << *Mask;
    else if (Channels > 1 && Access.Action == ImageAccess::Gather)
      error(Argument,
            "the channel mask of a gather must be 1, 2, 4 or 8 (was %0)")
          << *Mask;
    else if (Channels > 1 && !Data->isVectorType())
      error(Argument, "the channel mask selects %0 channels, but %1 holds one")
          << Channels << Data;
  }

  void checkFlags(const ImageAccess &Access, const ImageTarget &Target) const {
    auto FromEnd = [&](unsigned I) { return E.getArg(E.getNumArgs() - I); };
    if (Access.usesSampler())
      constant(FromEnd(3), "unorm flag");
    if (constant(FromEnd(2), "fail control").value_or(0))
      error(FromEnd(2), "the fail control must be 0, since this builtin cannot "
                        "return a status");
    // The top bit marks a volatile access on every GPU.
    uint32_t Policy = constant(FromEnd(1), "cache policy").value_or(0);
    if (Policy & ~Target.CachePolicyBits & INT32_MAX)
      error(FromEnd(1), "the cache policy may have only the bits 0x%0 on %1")
          << llvm::utohexstr(Target.CachePolicyBits, /*LowerCase=*/true)
          << Target.Name;
  }

private:
  ASTContext &Context;
  const CallExpr &E;
};

} // namespace

void checkClangImageBuiltin(ASTContext &Context, const CallExpr &E,
                            const ImageTarget &Target) {
  if (!E.getBuiltinCallee() || E.containsErrors())
    return;
  StringRef Name = E.getDirectCallee()->getName();
  const ImageAccess *Access =
      Name.consume_front("__builtin_amdgcn_image_") ? accessOf(Name) : nullptr;
  if (!Access)
    return;
  Checker Check(Context, E);
  if (std::string Reason = Target.refusal(*Access); !Reason.empty()) {
    Check.error(&E, "%0") << Reason;
    return;
  }
  Check.checkMask(*Access);
  Check.checkFlags(*Access, Target);
}

} // namespace tessera
