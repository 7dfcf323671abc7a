//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The operations behind the __builtin_image_* builtins.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IR_IMAGE_H
#define TESSERA_IR_IMAGE_H

#include "IR/Element.h"
#include "IR/Operation.h"
#include "llvm/ADT/ArrayRef.h"

namespace tessera {

/// A row of the table of image operations.
struct ImageAccess {
  enum ActionKind { Load, Store, Sample, Gather };
  /// What chooses the level of detail.
  enum DetailKind { Base, Level, Gradients };

  /// The spelling in the names of the operation and of its builtin.
  llvm::StringLiteral Name;
  /// The spelling in the name of the AMDGPU intrinsic.
  llvm::StringLiteral Instruction;
  ActionKind Action;
  DetailKind Detail;

  bool usesSampler() const { return Action == Sample || Action == Gather; }

  static llvm::ArrayRef<ImageAccess> all();
  static const ImageAccess *find(llvm::StringRef Name);
};

/// A row of the table of image shapes.
struct ImageShape {
  enum LayerKind { Plain, Array, Cube };

  /// The spelling in builtin calls, operations and AMDGPU intrinsics.
  llvm::StringLiteral Name;
  /// The number of coordinates within one layer or face.
  unsigned Axes;
  LayerKind Layers;

  static const ImageShape *find(llvm::StringRef Name);
};

/// `@tessera.image.ACCESS.SHAPE.DATA.TEXTURE[.SAMPLER][.cCHANNEL]`. Its
/// operands are a store's data, the texture, a sampler given by value, and the
/// address.
struct ImageOperation {
  static constexpr llvm::StringLiteral Prefix = "tessera.image.";

  /// How a descriptor is passed.
  enum Form {
    /// As a vector of eight `i32`, or four for a sampler.
    Value,
    /// As a pointer to it, which is what an `__amdgpu_texture_t` is.
    Pointer,
    /// As a HIP texture or surface object. A sampler in this form is the
    /// texture object's own, and no operand.
    Object,
  };

  const ImageAccess *Access;
  const ImageShape *Shape;
  /// F16, BF16 or F32.
  Element Data = Element::F32;
  /// The length of the data's vector; 0 for a scalar.
  unsigned Length = 0;
  Form Texture = Value, Sampler = Value;
  /// The channel that a gather reads.
  unsigned Channel = 0;

  bool hasValidShape() const;
  bool hasValidData() const;

  /// The coordinates, with the layer or face. A cube is sampled by direction.
  unsigned numCoordinates() const {
    return Shape->Axes + (Shape->Layers != ImageShape::Plain);
  }
  /// The coordinates, then the level or the gradients along x and along y.
  unsigned numAddressOperands() const;
  /// Whether address operand \p I is an `i32`; else it is a `float`.
  bool isIntegerAddress(unsigned I) const;

  std::string name() const;
  llvm::Type *dataType(llvm::LLVMContext &Context) const;
  llvm::FunctionType *type(llvm::LLVMContext &Context) const;
  static llvm::Expected<ImageOperation> parse(const llvm::Function &F);
};

} // namespace tessera

#endif // TESSERA_IR_IMAGE_H
