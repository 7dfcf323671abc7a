//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks calls of the __builtin_block_* builtins.
///
/// Each takes, in this order: a tag for each accumulator type of its operation,
/// one for each tile type, its constant if it has one, and its operands.
///
//===----------------------------------------------------------------------===//

#include "Block/Kinds.h"
#include "Block/Members.h"
#include "TableFeature.h"
#include "Types.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace tessera {
namespace {

constexpr llvm::StringLiteral BuiltinPrefix = "__builtin_block_";

class CallReader {
public:
  CallReader(Call &C, const BlockTarget &Target) : C(C), Target(Target) {
    for (const BlockOp::Info &Row : BlockOp::table())
      if (Row.Name == C.builtin().Name.drop_front(BuiltinPrefix.size()))
        Op.What = Row.What;
  }

  /// \returns whether the call is correct.
  bool read() {
    const BlockOp::Info &Row = Op.info();
    if (!C.expectArgs(Row.NumShares + Row.NumTiles + (Row.Limit != 0) +
                      Row.Signature.size() - 1) ||
        !readTags(Row.NumShares, shareOf, Op.Shares) ||
        !readTags(Row.NumTiles, tileOf, Op.Tiles) || !readConstant() ||
        !accept(Op.verify()))
      return false;
    // The host has no such operations, and emits no code that holds them.
    if (!C.isForOtherSide() && !accept(Target.check(Op)))
      return false;
    SmallVector<Expr *> Operands;
    for (char Letter : Row.Signature.drop_front()) {
      if (!matches(C.type(Next), Letter))
        return refuse(C.type(Next));
      Operands.push_back(C.arg(Next++));
    }
    if (!matches(C.expr().getType(), Row.Signature.front()))
      return refuse(C.expr().getType());
    C.emit(Op.name(), Operands,
           Row.Does == BlockOp::Info::Any     ? Call::Any
           : Row.Does == BlockOp::Info::Reads ? Call::ReadsMemory
                                              : Call::None);
    return true;
  }

private:
  bool accept(llvm::Error E) const {
    if (!E)
      return true;
    C.error("%0") << toString(std::move(E));
    return false;
  }

  bool refuse(QualType T) const {
    C.error("%0 is not the type that '%1' has there; call the functions of "
            "<tessera/block.h> instead")
        << T << C.builtin().Name;
    return false;
  }

  template <class T>
  bool readTags(unsigned Count, llvm::Expected<T> (*Read)(QualType),
                SmallVectorImpl<T> &Into) {
    for (; Into.size() != Count; ++Next) {
      std::optional<T> Named = llvm::expectedToOptional(Read(C.type(Next)));
      // A tag that was refused has had its error.
      if (!Named)
        return !C.sema().getDiagnostics().hasErrorOccurred() &&
               refuse(C.type(Next));
      Into.push_back(*Named);
    }
    return true;
  }

  bool readConstant() {
    std::optional<int64_t> Number = Op.info().Limit ? C.constant(Next++) : 0;
    Op.Constant = std::min<uint64_t>(Number.value_or(0), UINT32_MAX);
    return Number.has_value();
  }

  bool isVector(QualType T, Element Type, unsigned Length) const {
    const auto *Matrix = T->getAs<ConstantMatrixType>();
    return Matrix && Matrix->getNumRows() == Length &&
           Matrix->getNumColumns() == 1 &&
           elementOf(Matrix->getElementType(), C.context()) == carrierOf(Type);
  }

  bool matches(QualType T, char Letter) const {
    switch (Letter) {
    case 'v':
      return T->isVoidType();
    case 'i':
      return elementOf(T, C.context()) == Element::I32;
    case 'p':
      return T->isPointerType() && !T->getPointeeType().hasAddressSpace();
    case 'q':
      return isVector(T, Element::I32, 4);
    default:
      const ShareType &S = Op.Shares[Letter - 's'];
      return isVector(T, S.Type, Target.numElements(S));
    }
  }

  Call &C;
  const BlockTarget &Target;
  BlockOp Op;
  unsigned Next = 0;
};

class BlockFeature final : public TableFeature {
public:
  BlockFeature() {
    for (const BlockOp::Info &Row : BlockOp::table())
      addBuiltin(BuiltinPrefix + Row.Name, Row.Signature.front() != 'v');
  }

private:
  void configure(CompilerInstance &Compiler, const Options &) override {
    Target.emplace(processorOf(Compiler.getTarget()));
  }
  void initialize(Sema &TheSema) override { S = &TheSema; }

  bool read(Call &C) override { return CallReader(C, *Target).read(); }

  void visitDecl(Decl &D) override {
    if (auto *F = dyn_cast<FunctionDecl>(&D); F && S->getLangOpts().CUDA)
      Members.consider(*F);
  }
  void completeTag(TagDecl &D) override { completeBlockKind(*S, D, *Target); }
  void finish() override { Members.finish(); }

  std::optional<BlockTarget> Target;
  Sema *S = nullptr;
  MemberChecker Members;
};

} // namespace

std::unique_ptr<Feature> createBlockFeature() {
  return std::make_unique<BlockFeature>();
}

} // namespace tessera
