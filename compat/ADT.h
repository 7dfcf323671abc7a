//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Members that LLVM's containers have gained.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_ADT_H
#define TESSERA_COMPAT_ADT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace tessera::compat {

/// `Map.lookup_or(Key, Default)`.
template <class Map, class KeyType>
typename Map::mapped_type lookupOr(const Map &In, const KeyType &Key,
                                   typename Map::mapped_type Default) {
  auto Found = In.find(Key);
  return Found == In.end() ? Default : Found->second;
}

/// `Set.insert_range(Values)`.
template <class Set, class Range> void insertRange(Set &Into, Range &&Values) {
  Into.insert(llvm::adl_begin(Values), llvm::adl_end(Values));
}

/// `Array.consume_front()`.
template <class T> const T &takeFront(llvm::ArrayRef<T> &Array) {
  const T &First = Array.front();
  Array = Array.drop_front();
  return First;
}

/// llvm::StringSwitch, whose `Cases` took a list only from LLVM 22 on, where
/// the older forms are deprecated.
template <class T> class StringSwitch {
public:
  explicit StringSwitch(llvm::StringRef Text) : Text(Text) {}

  StringSwitch &Cases(std::initializer_list<llvm::StringRef> Names, T Value) {
    if (!Result && llvm::is_contained(Names, Text))
      Result = std::move(Value);
    return *this;
  }
  StringSwitch &Case(llvm::StringRef Name, T Value) {
    return Cases({Name}, std::move(Value));
  }
  StringSwitch &StartsWith(llvm::StringRef Prefix, T Value) {
    return Text.starts_with(Prefix) ? Case(Text, std::move(Value)) : *this;
  }
  T Default(T Value) { return Result ? std::move(*Result) : std::move(Value); }

private:
  llvm::StringRef Text;
  std::optional<T> Result;
};

} // namespace tessera::compat

#endif // TESSERA_COMPAT_ADT_H
