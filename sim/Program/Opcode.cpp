//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A PTX opcode, taken apart.
///
//===----------------------------------------------------------------------===//

#include "Program/Opcode.h"
#include "compat/ADT.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessera::sim {

std::optional<PTXType> PTXType::parse(StringRef Text) {
  unsigned Count = Text.consume_back("x2") ? 2 : 1;
  unsigned Bits =
      compat::StringSwitch<unsigned>(Text)
          .Cases({"pred", "b1"}, 1)
          .Cases({"s2", "u2"}, 2)
          .Cases({"s4", "u4", "e2m1"}, 4)
          .Cases({"b8", "s8", "u8", "e4m3", "e5m2", "ue8m0", "ue4m3"}, 8)
          .Cases({"b16", "s16", "u16", "f16", "bf16"}, 16)
          .Cases({"b32", "s32", "u32", "f32", "tf32"}, 32)
          .Cases({"b64", "s64", "u64", "f64"}, 64)
          .Case("b128", 128)
          .Default(0);
  if (!Bits || (Count == 2 && (Bits < 8 || Bits > 32) && Text != "e2m1"))
    return std::nullopt;
  return PTXType{Text, Bits, Count};
}

static std::optional<Space> parseSpace(StringRef Text) {
  return compat::StringSwitch<std::optional<Space>>(Text)
      .Case("global", Space::Global)
      .Cases({"shared", "shared::cta"}, Space::Shared)
      .Case("shared::cluster", Space::Cluster)
      .Cases({"const", "param"}, Space::Constant)
      .Case("local", Space::Private)
      .Default(std::nullopt);
}

Opcode::Opcode(StringRef Text) : Text(Text) {
  Text.split(Parts, '.');
  for (StringRef Part : Parts) {
    std::optional<PTXType> Type = PTXType::parse(Part);
    std::optional<Space> Where = parseSpace(Part);
    if (Type)
      Types.push_back(*Type);
    if (Where)
      Spaces.push_back(*Where);
    Understood.push_back(Understood.empty() || Type || Where);
  }
}

bool Opcode::is(ArrayRef<StringRef> Kinds) const {
  return is_contained(Kinds, kind());
}

StringRef Opcode::oneOf(ArrayRef<StringRef> Choices) {
  for (unsigned I = 1; I < Parts.size(); ++I)
    if (is_contained(Choices, Parts[I])) {
      Understood.set(I);
      return Parts[I];
    }
  return {};
}

StringRef Opcode::after(StringRef Prefix) {
  for (unsigned I = 1; I < Parts.size(); ++I)
    if (Parts[I].starts_with(Prefix) && Parts[I] != Prefix) {
      Understood.set(I);
      return Parts[I].drop_front(Prefix.size());
    }
  return {};
}

void Opcode::allow(ArrayRef<StringRef> Modifiers) {
  for (unsigned I = 1; I < Parts.size(); ++I)
    if (is_contained(Modifiers, Parts[I]))
      Understood.set(I);
}

bool Opcode::allowCacheHints() {
  allow({"ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"});
  for (unsigned I = 1; I < Parts.size(); ++I)
    if (Parts[I].starts_with("L1::") || Parts[I].starts_with("L2::"))
      Understood.set(I);
  return has("L2::cache_hint");
}

Scope Opcode::scope(Scope Default) {
  StringRef Name = oneOf({"cta", "cluster", "gpu", "gl", "sys"});
  return Name.empty()        ? Default
         : Name == "cta"     ? Scope::Block
         : Name == "cluster" ? Scope::Cluster
                             : Scope::Grid;
}

Dim3 Opcode::shape() {
  for (unsigned I = 1; I < Parts.size(); ++I) {
    Dim3 Shape = {};
    StringRef Rest = Parts[I];
    for (auto [Letter, Size] : zip(StringRef("mnk"), Shape))
      if (Rest.consume_front(StringRef(&Letter, 1)))
        Rest.consumeInteger(10, Size);
    if (Rest.empty() && Shape[0] && *max_element(Shape) <= 256) {
      Understood.set(I);
      return Shape;
    }
  }
  return {};
}

} // namespace tessera::sim
