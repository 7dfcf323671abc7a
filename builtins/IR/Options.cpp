//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The table of options.
///
//===----------------------------------------------------------------------===//

#include "IR/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace tessera {
namespace {

struct OptionRow {
  StringLiteral Name;
  /// Separated by '|', in the order of the enumeration; the default is first.
  StringLiteral Values;
  unsigned (*Get)(const Options &);
  void (*Set)(Options &, unsigned);

  std::string attribute() const { return ("tessera-" + Name).str(); }
  std::string usage() const { return ("'" + Name + "=" + Values + "'").str(); }
  SmallVector<StringRef> values() const {
    return to_vector(split(Values, '|'));
  }

  bool assign(Options &O, StringRef Value) const {
    for (auto [Index, Known] : enumerate(values())) {
      if (Known == Value) {
        Set(O, Index);
        return true;
      }
    }
    return false;
  }
};

template <class Enum, Enum Options::*Field>
constexpr OptionRow row(StringLiteral Name, StringLiteral Values) {
  return {
      Name, Values,
      [](const Options &O) { return static_cast<unsigned>(O.*Field); },
      [](Options &O, unsigned Index) { O.*Field = static_cast<Enum>(Index); }};
}

constexpr OptionRow Rows[] = {
    row<BF16Mode, &Options::BF16>("bf16", "portable|native"),
    row<BF16Mangling, &Options::Mangling>("bf16-mangling",
                                          "host|DF16b|u6__bf16"),
    row<NVPTXMode, &Options::NVPTX>("nvptx", "mma|wmma"),
    row<CPUUnit, &Options::CPU>("cpu-unit", "vector|matrix")};

} // namespace

Error Options::set(StringRef Assignment) {
  auto [Name, Value] = Assignment.split('=');
  for (const OptionRow &Row : Rows) {
    if (Row.Name != Name)
      continue;
    if (Row.assign(*this, Value))
      return Error::success();
    return createStringError("invalid value '" + Value +
                             "' for a Tessera option; use " + Row.usage());
  }
  auto Usages =
      map_range(Rows, [](const OptionRow &Row) { return Row.usage(); });
  return createStringError("unknown Tessera option '" + Name +
                           "'; the options are " +
                           join(to_vector(Usages), ", "));
}

std::vector<std::string> Options::attributes() const {
  std::vector<std::string> Result;
  for (const OptionRow &Row : Rows)
    if (unsigned Index = Row.Get(*this))
      Result.push_back(Row.attribute() + "=" + Row.values()[Index].str());
  return Result;
}

Options Options::of(const Function &F) {
  Options Result;
  for (const OptionRow &Row : Rows)
    if (Attribute A = F.getFnAttribute(Row.attribute()); A.isValid())
      Row.assign(Result, A.getValueAsString());
  return Result;
}

} // namespace tessera
