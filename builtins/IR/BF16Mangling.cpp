//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the type bf16 in a mangled name, with LLVM's demangler.
///
/// Neither Clang nor GCC makes either spelling a candidate for substitution, so
/// exchanging the letters changes nothing else in the name.
///
//===----------------------------------------------------------------------===//

#include "IR/BF16Mangling.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/Support/Allocator.h"

using namespace llvm;
using namespace llvm::itanium_demangle;

namespace tessera {
namespace {

class NodeAllocator {
public:
  void reset() { Memory.Reset(); }
  template <class T, class... Args> T *makeNode(Args &&...Arguments) {
    return new (Memory.Allocate<T>()) T(std::forward<Args>(Arguments)...);
  }
  void *allocateNodeArray(size_t Size) { return Memory.Allocate<Node *>(Size); }

private:
  BumpPtrAllocator Memory;
};

/// Notes where a spelling stands as a type. Only the grammar matters here, so
/// it also accepts what Clang writes and the demangler cannot print.
class TypeFinder : public AbstractManglingParser<TypeFinder, NodeAllocator> {
  using Base = AbstractManglingParser<TypeFinder, NodeAllocator>;

public:
  TypeFinder(StringRef Name, StringRef Spelling)
      : Base(Name.begin(), Name.end()), Spelling(Spelling) {}

  SmallVector<const char *> Found;

  Node *parseType() {
    const char *Start = First;
    if (consumeIf(Spelling)) {
      if (Found.empty() || Found.back() < Start)
        Found.push_back(Start);
      return placeholder();
    }
    // A vendor's type with arguments, such as u11matrix_typeILm2ELm2EfE.
    if (consumeIf('u')) {
      if (parseBareSourceName().empty() ||
          (look() == 'I' && !parseTemplateArgs()))
        return nullptr;
      return placeholder();
    }
    return Base::parseType();
  }

  /// Literals of 16-bit, extended and complex types, in hexadecimal.
  Node *parseExprPrimary() {
    if (look() != 'L' || !is_contained({'C', 'D', 'e', 'g', 'u'}, look(1)))
      return Base::parseExprPrimary();
    ++First;
    if (!parseType())
      return nullptr;
    while (isDigit(look()) || isLower(look()) || look() == '_')
      ++First;
    return consumeIf('E') ? placeholder() : nullptr;
  }

  /// References need not resolve; the demangler loses track of some.
  Node *parseSubstitution() {
    if (look() != 'S' || isLower(look(1)))
      return Base::parseSubstitution();
    return skipPastUnderscore();
  }
  Node *parseTemplateParam() {
    if (look() != 'T' || (look(1) == 'L' && !skipPastUnderscore()))
      return nullptr;
    return skipPastUnderscore();
  }

private:
  Node *placeholder() { return make<NameType>("?"); }

  Node *skipPastUnderscore() {
    while (isDigit(look()) || isUpper(look()))
      ++First;
    return consumeIf('_') ? placeholder() : nullptr;
  }

  StringRef Spelling;
};

} // namespace

std::optional<std::string> respellBF16(StringRef Name, StringRef To) {
  StringRef From =
      To == ArmBF16Spelling ? StandardBF16Spelling : ArmBF16Spelling;
  TypeFinder Finder(Name, From);
  // The parser stops at a suffix such as CUDA's "__static__" and its hash.
  if (!Finder.parse() &&
      StringRef(Finder.First, Finder.numLeft()).contains(From))
    return std::nullopt;

  std::string Result = Name.str();
  for (const char *Type : reverse(Finder.Found))
    Result.replace(Type - Name.begin(), From.size(), To);
  return Result;
}

} // namespace tessera
