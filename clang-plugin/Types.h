//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang's types and targets, as the lowering library describes them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_TYPES_H
#define TESSERA_PLUGIN_TYPES_H

#include "IR/Element.h"
#include "clang/AST/Type.h"

namespace clang {
class TargetInfo;
} // namespace clang

namespace tessera {

class Processor;

/// The element type that \p T is, if it is one. Never tf32, which is no C type.
std::optional<Element> elementOf(clang::QualType T,
                                 const clang::ASTContext &Context);

const Processor &processorOf(const clang::TargetInfo &Target);

} // namespace tessera

#endif // TESSERA_PLUGIN_TYPES_H
