//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The options that change what code means. They travel in the IR as function
/// attributes, `"tessera-NAME"="VALUE"`, and so survive -save-temps and
/// linking; a cl::opt would reach the linker of a HIP build and break it.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IR_OPTIONS_H
#define TESSERA_IR_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace tessera {

enum class BF16Mode { Portable, Native };
enum class BF16Mangling { Host, DF16b, U6BF16 };
enum class NVPTXMode { MMA, WMMA };
enum class CPUUnit { Vector, Matrix };

struct Options {
  BF16Mode BF16 = BF16Mode::Portable;
  BF16Mangling Mangling = BF16Mangling::Host;
  NVPTXMode NVPTX = NVPTXMode::MMA;
  CPUUnit CPU = CPUUnit::Vector;

  /// Applies one `NAME=VALUE`. An error lists what would have been accepted.
  llvm::Error set(llvm::StringRef Assignment);

  /// `tessera-NAME=VALUE` for each option that is not at its default.
  std::vector<std::string> attributes() const;

  /// The options that \p F was compiled with.
  static Options of(const llvm::Function &F);
};

} // namespace tessera

#endif // TESSERA_IR_OPTIONS_H
