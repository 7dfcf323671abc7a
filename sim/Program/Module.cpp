//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns a ModuleInfo into bytes and back. The format lives no longer than one
/// build of the simulator.
///
//===----------------------------------------------------------------------===//

#include "Program/Module.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/LEB128.h"
#include <tuple>

using namespace llvm;

namespace tessera::sim {
namespace {

// clang-format off
auto fields(GPU &X) { return std::tie(X.Name, X.IsAMD, X.Version, X.WaveSize); }
auto fields(Ordering &X) { return std::tie(X.Reach, X.Acquires, X.Releases); }
auto fields(Access &X) { return std::tie(X.Size, X.Alignment, X.Where, X.Writes, X.Order, X.IsUpdate, X.IsCopy); }
auto fields(Settings &X) { return std::tie(X.FindsRaces, X.FindsUnwritten, X.StopsAtNaN, X.Profiles, X.IsDebuggable, X.Seed); }
auto fields(SourceLine &X) { return std::tie(X.Function, X.File, X.Line, X.InlinedAt, X.IsLibrary); }
auto fields(CallShape &X) { return std::tie(X.OperandSizes, X.ResultSize, X.Pointer, X.HasHalf, X.HasBFloat); }
auto fields(ActionInfo &X) { return std::tie(X.Name, X.IsOperation, X.Shape, X.Memory); }
auto fields(SiteInfo &X) { return std::tie(X.Action, X.Line, X.Order); }
auto fields(Extent &X) { return std::tie(X.Size, X.Alignment); }
auto fields(Dim3 &X) { return std::tie(X[0], X[1], X[2]); }
auto fields(VariableInfo &X) { return std::tie(X.Symbol, X.Name, X.Bytes, X.Where); }
auto fields(KernelInfo &X) { return std::tie(X.Symbol, X.Name, X.Parameters, X.Shared, X.StaticSharedBytes, X.MaxThreads, X.ClusterSize, X.HasClusters, X.Registers); }
auto fields(ModuleInfo &X) { return std::tie(X.Id, X.Target, X.Options, X.Lines, X.Actions, X.Sites, X.Kernels, X.Variables, X.Shared); }
// clang-format on

template <typename T> using Resize = decltype(std::declval<T>().resize(0));

/// Replaces each number in \p Value, lengths too, by what \p Map gives for it.
template <typename T, typename Function> void visit(T &Value, Function &Map) {
  if constexpr (std::is_scalar_v<T>) {
    Value = T(Map(uint64_t(Value)));
  } else if constexpr (is_detected<Resize, T>::value) {
    Value.resize(Map(Value.size()));
    for (auto &Element : Value)
      visit(Element, Map);
  } else {
    std::apply([&](auto &...Fields) { (visit(Fields, Map), ...); },
               fields(Value));
  }
}

template <typename T> std::string toBytes(T Value) {
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  auto Write = [&](uint64_t Number) {
    encodeULEB128(Number, Stream);
    return Number;
  };
  visit(Value, Write);
  return Bytes;
}

} // namespace

std::string ActionInfo::serialize() const { return toBytes(*this); }
std::string ModuleInfo::serialize() const { return toBytes(*this); }

ModuleInfo ModuleInfo::deserialize(StringRef Bytes) {
  const uint8_t *Next = Bytes.bytes_begin();
  auto Read = [&](uint64_t) {
    return decodeULEB128AndInc(Next, Bytes.bytes_end());
  };
  ModuleInfo Info;
  visit(Info, Read);
  return Info;
}

} // namespace tessera::sim
