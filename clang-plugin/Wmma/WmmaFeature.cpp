//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks calls of the __builtin_wmma_* builtins.
///
/// Each takes, in this order: one tag for each fragment type of its operation,
/// at most one constant that selects a variant, and the operation's operands.
///
//===----------------------------------------------------------------------===//

#include "TableFeature.h"
#include "Types.h"
#include "Wmma/Fragments.h"
#include "Wmma/WaveSize.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace tessera {
namespace {

using Variant = WmmaOp::Info::Variant;
using Result = WmmaOp::Info::Result;
using Operand = WmmaOp::Info::Operand;

constexpr llvm::StringLiteral BuiltinPrefix = "__builtin_wmma_";

/// Reads a call's arguments from left to right.
class CallReader {
public:
  CallReader(Call &C, const WaveTarget &Target)
      : C(C), Target(Target), Context(C.context()) {
    for (const WmmaOp::Info &Row : WmmaOp::table())
      if (Row.Name == C.builtin().Name.drop_front(BuiltinPrefix.size()))
        Op.What = Row.What;
  }

  /// \returns whether the call is correct.
  bool read() {
    if (!readFragments() || !readVariant() || !accept(Op.verify()))
      return false;
    if (!C.isForOtherSide() && !accept(Target.check(Op)))
      return false;
    if (!llvm::all_of(Op.info().Takes,
                      [&](Operand O) { return readOperand(O); }) ||
        !C.expectArgs(Next) || !checkResult())
      return false;
    C.emit(Op.name(), Operands,
           Op.info().Gives == Result::None ? Call::Any
           : llvm::is_contained(Op.info().Takes, Operand::TileToRead)
               ? Call::ReadsMemory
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

  bool hasNext() const { return Next < C.numArgs() || C.expectArgs(Next + 1); }

  bool readFragments() {
    for (; Next != Op.info().NumFragments; ++Next) {
      if (!hasNext())
        return false;
      if (!isFragmentKind(C.type(Next))) {
        C.errorAt(Next, "%ordinal0 argument must name a fragment type (was "
                        "%1); call the functions of <tessera/wmma.h> instead")
            << Next + 1 << C.type(Next);
        return false;
      }
      std::optional<Fragment> F = fragmentOf(C.type(Next));
      if (!F)
        return false;
      Op.Fragments.push_back(*F);
    }
    return true;
  }

  template <class T> bool readConstant(T &Value, int64_t Limit) {
    std::optional<int64_t> Number = hasNext() ? C.constant(Next) : std::nullopt;
    if (Number && (*Number < 0 || *Number > Limit)) {
      C.errorAt(Next, "argument value %0 is outside the valid range [0, %1]")
          << *Number << Limit;
      return false;
    }
    Value = static_cast<T>(Number.value_or(0));
    ++Next;
    return Number.has_value();
  }

  /// Order::Row or Order::Column; or 2, the order in the fragment's type.
  bool readOrder() {
    unsigned Given = 0;
    if (!readConstant(Given, 2))
      return false;
    const Fragment &F = Op.Fragments[0];
    if (Given == 2 && !F.isOperand()) {
      C.error("an accumulator's load or store needs a layout; pass "
              "mem_row_major or mem_col_major");
      return false;
    }
    if (Given != 2 && F.isOperand() && Op.What != WmmaOp::AtomicAdd) {
      C.error("matrix_a and matrix_b take their layout from their type; drop "
              "the layout argument");
      return false;
    }
    Op.Memory = Given == 2 ? F.Memory : static_cast<Order>(Given);
    return true;
  }

  bool readVariant() {
    switch (Op.info().Constant) {
    case Variant::None:
      return true;
    case Variant::Memory:
      // An extent follows the tag, the order, the operands and the stride.
      Op.Bounded = C.numArgs() > Op.info().Takes.size() + 3;
      return readOrder();
    case Variant::Saturate:
      return readConstant(Op.Saturate, 1);
    case Variant::Combine:
      return readConstant(Op.Combine, static_cast<int>(Reduction::Min));
    case Variant::Pending:
      return readConstant(Op.Pending, INT32_MAX);
    }
    llvm_unreachable("unknown variant");
  }

  bool isElement(QualType T, const Fragment &F) const {
    return elementOf(T, Context) == carrierOf(F.Type);
  }

  /// Whether \p T is a lane's share of \p F: a matrix of one column.
  bool isShare(QualType T, const Fragment &F) const {
    const auto *Matrix = T->getAs<ConstantMatrixType>();
    return Matrix && Matrix->getNumRows() == Target.numElements(F) &&
           Matrix->getNumColumns() == 1 &&
           isElement(Matrix->getElementType(), F);
  }

  bool readIf(llvm::function_ref<bool(QualType)> IsValid,
              const llvm::Twine &Wanted) {
    if (!hasNext())
      return false;
    if (!IsValid(C.type(Next))) {
      C.errorAt(Next, "expected %0 (was %1)") << Wanted.str() << C.type(Next);
      return false;
    }
    Operands.push_back(C.arg(Next++));
    return true;
  }

  bool readShare(const Fragment &F) {
    return readIf([&](QualType T) { return isShare(T, F); },
                  "the elements of a fragment");
  }

  bool readInteger(QualType To) {
    Expr *Value = hasNext() ? C.converted(Next++, To) : nullptr;
    Operands.push_back(Value);
    return Value;
  }

  static bool isPlainPointer(QualType T, bool IsWritten) {
    if (!T->isPointerType())
      return false;
    QualType Pointee = T->getPointeeType();
    return !Pointee.hasAddressSpace() && !Pointee.isVolatileQualified() &&
           !Pointee->isFunctionType() &&
           !(IsWritten && Pointee.isConstQualified());
  }

  bool readTile(bool IsStore) {
    const Fragment &F = Op.Fragments[0];
    auto IsValid = [&](QualType T) {
      return isPlainPointer(T, IsStore) &&
             elementOf(T->getPointeeType(), Context) ==
                 (isFormat(F.Type) ? F.Type : carrierOf(F.Type));
    };
    return readIf(IsValid,
                  llvm::Twine("a pointer to the fragment's element type, ") +
                      (IsStore ? "writable " : "") + nameOf(F.Type) +
                      "; 'convert' changes a fragment's type") &&
           readInteger(Context.UnsignedIntTy) &&
           (!Op.Bounded ||
            (readInteger(Context.IntTy) && readInteger(Context.IntTy)));
  }

  bool readOperand(Operand Wanted) {
    switch (Wanted) {
    case Operand::Element:
      return readIf([&](QualType T) { return isElement(T, Op.Fragments[0]); },
                    "a value of the fragment's element type");
    case Operand::Share:
      return readShare(Op.Fragments[0]);
    case Operand::OtherShares:
      return llvm::all_of(llvm::drop_begin(Op.Fragments),
                          [&](const Fragment &F) { return readShare(F); });
    case Operand::TileToRead:
    case Operand::TileToWrite:
      return readTile(Wanted == Operand::TileToWrite);
    case Operand::BytesToRead:
      return readIf([](QualType T) { return isPlainPointer(T, false); },
                    "a pointer");
    case Operand::BytesToWrite:
      return readIf([](QualType T) { return isPlainPointer(T, true); },
                    "a pointer to writable memory");
    case Operand::Index:
      return readInteger(Context.IntTy);
    }
    llvm_unreachable("unknown operand");
  }

  bool checkResult() const {
    QualType T = C.expr().getType();
    Result Gives = Op.info().Gives;
    if (Gives == Result::None ||
        (Gives == Result::Index
             ? Context.hasSameType(T, Context.IntTy)
             : C.expr().isPRValue() && isShare(T, Op.Fragments[0])))
      return true;
    C.error("%0 is not the type of this operation's result; call the functions "
            "of <tessera/wmma.h> instead")
        << T;
    return false;
  }

  Call &C;
  const WaveTarget &Target;
  ASTContext &Context;
  WmmaOp Op;
  SmallVector<Expr *> Operands;
  unsigned Next = 0;
};

class WmmaFeature final : public TableFeature {
public:
  WmmaFeature() {
    for (const WmmaOp::Info &Row : WmmaOp::table())
      addBuiltin(BuiltinPrefix + Row.Name, Row.Gives != Result::None);
  }

private:
  void configure(CompilerInstance &Compiler, const Options &Chosen) override {
    Target.emplace(processorOf(Compiler.getTarget()), Chosen);
  }

  void initialize(Sema &TheSema) override { S = &TheSema; }
  bool read(Call &C) override { return CallReader(C, *Target).read(); }
  void completeTag(TagDecl &D) override {
    completeFragmentKind(*S, D, *Target);
  }

  void finish() override { checkWaveSize(S->Context, *Target); }

  std::optional<WaveTarget> Target;
  Sema *S = nullptr;
};

} // namespace

std::unique_ptr<Feature> createWmmaFeature() {
  return std::make_unique<WmmaFeature>();
}

} // namespace tessera
