//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Maps Clang's arithmetic types to element types, and its targets to
/// processors.
///
//===----------------------------------------------------------------------===//

#include "Types.h"
#include "Target/Processor.h"
#include "compat/Target.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace tessera {

static std::optional<Element> floatElement(const llvm::fltSemantics &Format) {
  using llvm::APFloat;
  switch (APFloat::SemanticsToEnum(Format)) {
  case APFloat::S_IEEEhalf:
    return Element::F16;
  case APFloat::S_BFloat:
    return Element::BF16;
  case APFloat::S_IEEEsingle:
    return Element::F32;
  case APFloat::S_IEEEdouble:
    return Element::F64;
  case APFloat::S_x87DoubleExtended:
    return Element::F80;
  case APFloat::S_IEEEquad:
    return Element::F128;
  default:
    return std::nullopt;
  }
}

static std::optional<Element> integerElement(unsigned Bits, bool IsSigned) {
  switch (Bits) {
  case 8:
    return IsSigned ? Element::S8 : Element::U8;
  case 16:
    return IsSigned ? Element::S16 : Element::U16;
  case 32:
    return Element::I32;
  case 64:
    return Element::I64;
  case 128:
    return Element::I128;
  default:
    return std::nullopt;
  }
}

std::optional<Element> elementOf(QualType T, const ASTContext &Context) {
  if (const CXXRecordDecl *Record = T->getAsCXXRecordDecl())
    for (const AnnotateAttr *A : Record->specific_attrs<AnnotateAttr>())
      if (StringRef Name = A->getAnnotation();
          Name.consume_front("tessera.format."))
        return parseElement(Name);
  if (T->isBFloat16Type() && !Context.getTargetInfo().hasBFloat16Type())
    return Element::BF16; // The target has no format for it, and will say so.
  // __fp16 only stores: Clang passes it as half or as i16, by target.
  if (T->isRealFloatingType() && !T->isHalfType())
    return floatElement(Context.getFloatTypeSemantics(T));
  if (T->isIntegerType() && !T->isEnumeralType())
    return integerElement(Context.getIntWidth(T), T->isSignedIntegerType());
  return std::nullopt;
}

const Processor &processorOf(const TargetInfo &Target) {
  // No check depends on a CPU's features, and asking its back end about them
  // would repeat any warning that it has about the command line.
  if (!compat::isGPU(Target.getTriple()))
    return Processor::get(Target.getTriple(), "", "");
  const TargetOptions &Given = Target.getTargetOpts();
  return Processor::get(Target.getTriple(), Given.CPU,
                        llvm::join(Given.Features, ","));
}

} // namespace tessera
