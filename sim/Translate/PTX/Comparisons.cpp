//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// PTX's comparisons, as IR.
///
//===----------------------------------------------------------------------===//

#include "Translate/PTX/Emitter.h"
#include "compat/ADT.h"

using namespace llvm;

namespace tessera::sim::ptx {

/// Compares operands 1 and 2. A pair gives a vector.
Value *Emitter::compare(PTXType T) {
  using C = CmpInst;
  StringRef Name = oneOf({"eq", "ne", "lt", "le", "gt", "ge"});
  if (!T.isFloat()) {
    bool IsSigned = T.isSigned() && !Name.empty();
    auto How = compat::StringSwitch<C::Predicate>(
                   Name.empty() ? oneOf({"lo", "ls", "hi", "hs"}) : Name)
                   .Case("ne", C::ICMP_NE)
                   .Cases({"lt", "lo"}, C::ICMP_ULT)
                   .Cases({"le", "ls"}, C::ICMP_ULE)
                   .Cases({"gt", "hi"}, C::ICMP_UGT)
                   .Cases({"ge", "hs"}, C::ICMP_UGE)
                   .Default(C::ICMP_EQ);
    return B.CreateICmp(IsSigned ? ICmpInst::getSignedPredicate(How) : How,
                        in(1, T), in(2, T));
  }

  bool IsUnordered = Name.empty();
  if (IsUnordered)
    Name = oneOf({"equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"});
  auto How = compat::StringSwitch<C::Predicate>(Name.take_front(2))
                 .Case("ne", C::FCMP_ONE)
                 .Case("lt", C::FCMP_OLT)
                 .Case("le", C::FCMP_OLE)
                 .Case("gt", C::FCMP_OGT)
                 .Case("ge", C::FCMP_OGE)
                 .Case("na", C::FCMP_FALSE)
                 .Default(C::FCMP_OEQ);
  How = Name == "num" ? C::FCMP_ORD
        : IsUnordered ? C::getUnorderedPredicate(How)
                      : How;
  auto In = [&](unsigned I) {
    Value *X = asFloat(in(I, T), T);
    return has("ftz") ? B.CreateSelect(B.createIsFPClass(X, fcSubnormal),
                                       Constant::getNullValue(X->getType()), X)
                      : X;
  };
  return B.CreateFCmp(How, In(1), In(2));
}

bool Emitter::emitComparison() {
  PTXType T = Types.back(), To = Types.front();
  if (is({"testp"})) {
    auto Classes = compat::StringSwitch<FPClassTest>(
                       oneOf({"finite", "infinite", "number", "notanumber",
                              "normal", "subnormal"}))
                       .Case("finite", fcFinite)
                       .Case("infinite", fcInf)
                       .Case("number", ~fcNan)
                       .Case("notanumber", fcNan)
                       .Case("normal", fcNormal | fcZero)
                       .Default(fcSubnormal);
    R.write(operand(0), B.createIsFPClass(asFloat(in(1), T), Classes));
    return true;
  }
  if (is({"slct"}) && T.Count == 1) {
    Value *Test = T.isFloat() ? asFloat(in(3), T) : in(3);
    Value *Holds =
        B.CreateCmp(T.isFloat() ? CmpInst::FCMP_OGE : CmpInst::ICMP_SGE, Test,
                    Constant::getNullValue(Test->getType()));
    R.write(operand(0), B.CreateSelect(Holds, in(1, To), in(2, To)));
    return true;
  }
  if (!is({"set", "setp"}))
    return false;

  Value *Holds = compare(T);
  bool IsPair = Holds->getType()->isVectorTy();
  std::array Results = {
      IsPair ? B.CreateExtractElement(Holds, uint64_t(0)) : Holds,
      IsPair ? B.CreateExtractElement(Holds, 1) : B.CreateNot(Holds)};
  if (StringRef With = oneOf({"and", "or", "xor"}); !With.empty())
    for (Value *&Result : Results)
      Result = B.CreateBinOp(With == "and"  ? Instruction::And
                             : With == "or" ? Instruction::Or
                                            : Instruction::Xor,
                             Result, predicate(3));

  const Operand &Target = operand(0);
  if (is({"setp"})) {
    for (auto [O, Result] :
         zip(Target.Is == Operand::Pair ? ArrayRef(Target.Parts)
                                        : ArrayRef(Target),
             Results))
      R.write(O, Result);
    return true;
  }
  uint32_t True = To.Name == "f32"    ? 0x3f800000
                  : To.Name == "f16"  ? 0x3c00
                  : To.Name == "bf16" ? 0x3f80
                  : IsPair            ? 0xffff
                                      : 0xffffffff;
  Value *Bits = B.CreateSelect(Results[0], B.getInt32(True), B.getInt32(0));
  if (IsPair)
    Bits = B.CreateOr(
        B.CreateSelect(Results[1], B.getInt32(True << 16), B.getInt32(0)),
        Bits);
  R.write(Target, Bits);
  return true;
}

} // namespace tessera::sim::ptx
