//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Ordinary C++ that uses nothing of Tessera: much of the standard library, and
/// several instantiations of code that leans on it.
///
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <chrono>
#include <complex>
#include <deque>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

template <class Number> class Ledger {
public:
  using Entry = std::variant<Number, std::string, std::complex<double>>;

  void read(std::istream &In) {
    const std::regex Line(R"((\w+)\s*=\s*(.*))");
    std::smatch Parts;
    for (std::string Text; std::getline(In, Text);)
      if (std::regex_match(Text, Parts, Line))
        Entries[Parts[1]].push_back(parse(Parts[2]));
  }

  std::optional<Number> median(const std::string &Name) const {
    std::vector<Number> Values;
    for (const Entry &E : Entries.at(Name))
      if (const Number *Value = std::get_if<Number>(&E))
        Values.push_back(*Value);
    if (Values.empty())
      return std::nullopt;
    std::shuffle(Values.begin(), Values.end(), std::mt19937());
    std::sort(Values.begin(), Values.end(), std::greater<>());
    return Values[Values.size() / 2];
  }

  void print(std::ostream &Out) const {
    for (const auto &[Name, List] : std::map(Entries.begin(), Entries.end())) {
      Out << Name << ' ' << median(Name).value_or(0);
      for (const Entry &E : List)
        std::visit([&](const auto &Value) { Out << ' ' << Value; }, E);
    }
  }

private:
  static Entry parse(const std::string &Text) {
    if (Number Value; std::istringstream(Text) >> Value)
      return Value;
    return Text;
  }

  std::unordered_map<std::string, std::deque<Entry>> Entries;
};

template class Ledger<int>;
template class Ledger<double>;
