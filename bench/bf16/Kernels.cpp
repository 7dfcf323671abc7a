//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The loops under test. Compiled once with Tessera and once without; VARIANT
/// names the table of each.
///
//===----------------------------------------------------------------------===//

#include "Kernels.h"

namespace {

template <class From> void narrow(void *Out, const void *In, size_t Count) {
  for (size_t I = 0; I < Count; ++I)
    static_cast<__bf16 *>(Out)[I] = static_cast<const From *>(In)[I];
}

void scale(void *Out, const void *In, size_t Count) {
  for (size_t I = 0; I < Count; ++I)
    static_cast<__bf16 *>(Out)[I] = static_cast<const __bf16 *>(In)[I] * 3;
}

} // namespace

const Kernels VARIANT = {narrow<float>, narrow<double>, narrow<int>, scale};
