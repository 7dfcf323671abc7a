//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the model of an opcode.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"
#include "compat/ADT.h"

using namespace llvm;

namespace tessera::sim {

namespace ptx {

std::optional<Format> Instruction::format(unsigned I) const {
  return compat::StringSwitch<std::optional<Format>>(
             I < Types.size() ? Types[I].Name : "")
      .Case("f16", Format::F16)
      .Case("bf16", Format::BF16)
      .Case("tf32", Format::TF32)
      .Case("f32", Format::F32)
      .Case("f64", Format::F64)
      .Case("e4m3", Format::E4M3)
      .Case("e5m2", Format::E5M2)
      .Case("s32", Format::S32)
      .Case("s8", Format::S8)
      .Case("u8", Format::U8)
      .Case("s4", Format::S4)
      .Case("u4", Format::U4)
      .Case("b1", Format::B1)
      .Default(std::nullopt);
}

bool Instruction::fits(const MatrixProduct &P) const {
  return equal(ArrayRef(OperandSizes).take_front(3),
               std::array{P.A.bytes(), P.B.bytes(), P.C.bytes()}) &&
         ResultSize == P.D.bytes();
}

/// Launches run one after another, and there are no caches.
static Model modelHint(Instruction &I) {
  I.allowCacheHints();
  I.allow({"L1", "L2", "tensormap", "fractional", "range", "cvt", "wait",
           "launch_dependents", "mask"});
  return tracks([](Lane &L) { L.clearResult(); });
}

static Model modelExit(Instruction &) {
  return Operation{Alone, [](Lane &L) { L.exit(); }};
}

} // namespace ptx

Model modelPTX(Callee C) {
  using namespace ptx;
  if (C.Name.starts_with("%"))
    return modelSpecialRegister(C.Name.drop_front(), C.Target);
  Instruction I{Opcode(C.Name), C, C.Target};
  Model M =
      compat::StringSwitch<Model (*)(Instruction &)>(I.kind())
          .Cases({"isspacep", "mapa", "getctarank"}, modelAddress)
          .Cases({"prmt", "dp4a", "dp2a", "fns"}, modelPackedInteger)
          .Case("cvt", modelConversion)
          .Cases({"shfl", "vote", "match", "redux", "activemask", "elect"},
                 modelWarp)
          .StartsWith("v", modelPackedInteger)
          .Cases({"bar", "barrier"}, modelBarrier)
          .Cases({"fence", "membar"}, modelFence)
          .Case("mbarrier", modelMBarrier)
          .Cases({"cp", "st", "red"}, modelCopy)
          .Case("tensormap", modelTensorMap)
          .Case("mma", modelMMA)
          .Cases({"ldmatrix", "stmatrix", "movmatrix"}, modelMatrixMove)
          .Case("wmma", modelWMMA)
          .Case("wgmma", modelWGMMA)
          .Case("setmaxnreg", modelRegisterLimit)
          .Case("stamp", modelStamp)
          .Case("tcgen05", modelTCGen05)
          .Case("clusterlaunchcontrol", modelLaunchControl)
          .Cases({"prefetch", "prefetchu", "applypriority", "createpolicy",
                  "nanosleep", "pmevent", "griddepcontrol"},
                 modelHint)
          .Case("exit", modelExit)
          .Default(modelFloat)(I);
  return I.isUnderstood() ? M : std::nullopt;
}

} // namespace tessera::sim
