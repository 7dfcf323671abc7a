//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses between two spellings by which one compiles.
///
/// ROCm's compilers are snapshots from between two releases, so the number of
/// their version does not tell which side of a change they are on.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_CHOOSE_H
#define TESSERA_COMPAT_CHOOSE_H

#include <type_traits>
#include <utility>

namespace tessera::compat {

template <class T, class Newer, class Older>
decltype(auto) callEither(T &&X, Newer CallNewer, Older CallOlder) {
  if constexpr (std::is_invocable_v<Newer, T>)
    return CallNewer(std::forward<T>(X));
  else
    return CallOlder(std::forward<T>(X));
}

} // namespace tessera::compat

/// The expression \p Newer if it compiles, and otherwise \p Older. What either
/// may lack must depend on the variable \p X.
#define TESSERA_EITHER(X, Newer, Older)                                        \
  ::tessera::compat::callEither(                                               \
      X, [&]([[maybe_unused]] auto &X) -> decltype(Newer) { return Newer; },   \
      [&]([[maybe_unused]] auto &X) -> decltype(auto) { return Older; })

#endif // TESSERA_COMPAT_CHOOSE_H
