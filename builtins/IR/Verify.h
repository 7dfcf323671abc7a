//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks the invariants of tables and plans, where assertions are on.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IR_VERIFY_H
#define TESSERA_IR_VERIFY_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace tessera {

/// An error whose message is formatted as by `formatv`.
template <class... Arguments>
llvm::Error fail(const char *Format, Arguments &&...Values) {
  return llvm::createStringError(
      llvm::formatv(Format, std::forward<Arguments>(Values)...).str());
}

/// Asserts that `Subject.verify(Given...)` succeeds, and else shows its reason.
template <class T, class... Arguments>
void assertValid([[maybe_unused]] const T &Subject,
                 [[maybe_unused]] const Arguments &...Given) {
#ifndef NDEBUG
  if (llvm::Error E = Subject.verify(Given...))
    llvm::report_fatal_error(std::move(E));
#endif
}

} // namespace tessera

#endif // TESSERA_IR_VERIFY_H
