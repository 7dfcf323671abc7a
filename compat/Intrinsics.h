//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lets code name the intrinsics of the newest LLVM under any.
///
/// C++ looks `Intrinsic::name` up in LLVM's namespace first, and only then in
/// the one below. So a name means the real intrinsic wherever there is one,
/// also in a vendor's fork, and otherwise an ID for which isAvailable() is
/// false.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_INTRINSICS_H
#define TESSERA_COMPAT_INTRINSICS_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/IntrinsicsX86.h"

namespace llvm::Intrinsic {
namespace absent {

enum : ID {
  atan2 = num_intrinsics,
  fake_use,
  maximumnum,
  minimumnum,
  sincos,
  modf,
  sincospi,
#define TESSERA_INTRINSIC(Name) Name,
#include "compat/Intrinsics.def"
};

template <class Module>
Function *getOrInsertDeclaration(Module *M, ID Which,
                                 ArrayRef<Type *> Overloads = {}) {
  return getDeclaration(M, Which, Overloads);
}

template <class Owner = Function> ID lookupIntrinsicID(StringRef Name) {
  return Owner::lookupIntrinsicID(Name);
}

} // namespace absent
using namespace absent;
} // namespace llvm::Intrinsic

namespace tessera::compat {

constexpr bool isAvailable(llvm::Intrinsic::ID ID) {
  return ID < llvm::Intrinsic::num_intrinsics;
}

/// Calls an intrinsic that is not overloaded.
inline llvm::CallInst *
callIntrinsic(llvm::IRBuilderBase &B, llvm::Intrinsic::ID ID,
              llvm::ArrayRef<llvm::Value *> Arguments = {}) {
  assert(isAvailable(ID) && "this LLVM lacks the intrinsic");
  return B.CreateIntrinsic(ID, llvm::ArrayRef<llvm::Type *>(), Arguments);
}

} // namespace tessera::compat

/// The tables leave out `Intrinsic::`, and would find both meanings of a name.
/// These are nearer than either.
namespace tessera {
#define TESSERA_INTRINSIC(Name) using llvm::Intrinsic::Name;
#include "compat/Intrinsics.def"
} // namespace tessera

#endif // TESSERA_COMPAT_INTRINSICS_H
