//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Device code's printf, as Clang passes its arguments for each vendor.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "llvm/Support/Endian.h"
#include <cstdio>

using namespace llvm;

namespace tessera::sim {

/// Gives the bytes of the next argument: a string's if \p IsString, and else 8,
/// of which the format uses \p Size.
using Arguments = function_ref<std::string(unsigned Size, bool IsString)>;

static void printOne(const std::string &Spec, Arguments Next) {
  char Conversion = Spec.back();
  if (Conversion == 's') {
    std::printf(Spec.c_str(), Next(8, true).c_str());
    return;
  }
  bool IsFloat = StringRef("aAeEfFgG").contains(Conversion);
  bool IsWide = IsFloat || Spec.find_first_of("ljztp") != std::string::npos;
  uint64_t Bits = support::endian::read64le(Next(IsWide ? 8 : 4, false).data());
  if (IsFloat)
    std::printf(Spec.c_str(), bit_cast<double>(Bits));
  else
    std::printf(Spec.c_str(), Bits);
}

/// Returns the number of arguments that \p Format takes.
static int print(Lane &L, StringRef Format, Arguments Next) {
  int Count = 0;
  while (!Format.empty()) {
    if (Format.consume_front("%%")) {
      std::putchar('%');
    } else if (Format.front() != '%') {
      std::putchar(Format.front());
      Format = Format.drop_front();
    } else {
      size_t End = Format.find_first_not_of("-+ #0123456789.*hljzt", 1);
      if (End == StringRef::npos ||
          !StringRef("diouxXcspaAeEfFgG").contains(Format[End]))
        L.report("printf has a bad conversion at '" + Format + "'");
      std::string Spec;
      for (char C : Format.take_front(End + 1))
        Spec += C == '*'
                    ? std::to_string(
                          int(support::endian::read32le(Next(4, false).data())))
                    : std::string(1, C);
      printOne(Spec, Next);
      Count += 1 + Format.take_front(End).count('*');
      Format = Format.drop_front(End + 1);
    }
  }
  return Count;
}

[[noreturn]] static void reportArguments(const Lane &L) {
  L.report("the arguments of printf do not fit its format; convert a 16-bit "
           "floating-point value to float");
}

static std::string stringAt(Lane &L, const char *Pointer) {
  return Pointer ? readString(L, Pointer) : "(null)";
}

/// The operands are the format, and a struct of the arguments.
static int printOnNVIDIA(Lane &L) {
  const char *Next = L.get<const char *>(1);
  return print(L, readString(L, L.get<const char *>(0)),
               [&](unsigned Size, bool IsString) {
                 Next += offsetToAlignedAddr(Next, Align(Size));
                 const char *Bytes = std::exchange(Next, Next + Size);
                 if (!L.find(Bytes, Size))
                   reportArguments(L);
                 if (isUnwritten(Bytes, Size))
                   L.reportUnwritten("an argument of printf");
                 if (IsString)
                   return stringAt(L, *reinterpret_cast<char *const *>(Bytes));
                 return std::string(Bytes, Size).append(8 - Size, '\0');
               });
}

/// The last operand of each call says whether the arguments are complete.
static uint64_t finishOnAMD(Lane &L) {
  if (!L.get<int>(L.numOperands() - 1))
    return 0;
  std::vector<std::string> All = std::exchange(L.Printing, {});
  size_t Used = 1;
  return print(L, All.front(), [&](unsigned, bool IsString) {
    if (Used == All.size() || (!IsString && All[Used].size() != 8))
      reportArguments(L);
    return All[Used++];
  });
}

Model modelPrintf(Callee C) {
  if (C.Name == "vprintf")
    return computes(printOnNVIDIA);
  if (C.Name == "__ockl_printf_begin")
    return computes([](Lane &) { return uint64_t(0); });
  if (C.Name == "__ockl_printf_append_string_n")
    return computes([](Lane &L) {
      L.Printing.push_back(stringAt(L, L.get<const char *>(1)));
      return finishOnAMD(L);
    });
  if (C.Name == "__ockl_printf_append_args")
    return computes([](Lane &L) {
      for (unsigned I = 0; I < L.get<unsigned>(1); ++I) {
        if (isUnwritten(L.operand(2 + I), 8))
          L.reportUnwritten("an argument of printf");
        L.Printing.emplace_back(L.operand(2 + I), 8);
      }
      return finishOnAMD(L);
    });
  return std::nullopt;
}

} // namespace tessera::sim
