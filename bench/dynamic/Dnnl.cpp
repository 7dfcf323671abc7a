//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The products in oneDNN. Its matrices are row-major, so it computes the
/// transposed product, in which A is the weights.
///
//===----------------------------------------------------------------------===//

#include "Problem.h"

#if __has_include(<oneapi/dnnl/dnnl.hpp>)
#include <oneapi/dnnl/dnnl.hpp>

Run withDnnlGemm(const Problem &P) {
  return [P] {
    dnnl::sgemm(P.IsBByRows ? 'T' : 'N', P.IsAByRows ? 'T' : 'N', P.N, P.M, P.K,
                1, static_cast<float *>(P.B), P.IsBByRows ? P.N : P.K,
                static_cast<float *>(P.A), P.IsAByRows ? P.K : P.M, 0, P.C,
                P.M);
  };
}

Run withDnnlMatmul(const Problem &P) {
  using dnnl::memory;
  using Tag = memory::format_tag;
  using Type = memory::data_type;
  static dnnl::engine Engine(dnnl::engine::kind::cpu, 0);
  static dnnl::stream Stream(Engine);
  auto Over = [](const void *Data, const memory::dims &Size, Type T,
                 Tag Order) {
    return memory({Size, T, Order}, Engine, const_cast<void *>(Data));
  };

  bool HasBytes = P.Kind == Work::PackedS8;
  Type OfA = HasBytes ? Type::s8 : Type::f32;
  memory Given = Over(P.A, {P.K, P.M}, OfA, P.IsAByRows ? Tag::ba : Tag::ab);
  std::unordered_map<int, memory> Arguments{
      {DNNL_ARG_SRC, Over(P.B, {P.N, P.K}, HasBytes ? Type::u8 : Type::f32,
                          P.IsBByRows ? Tag::ba : Tag::ab)},
      {DNNL_ARG_WEIGHTS, Given},
      {DNNL_ARG_DST, Over(P.C, {P.N, P.M}, Type::f32, Tag::ab)}};
  dnnl::primitive_attr Attributes;
  if (HasBytes) {
    Attributes.set_scales_mask(DNNL_ARG_WEIGHTS, 1 << 1);
    Attributes.set_scales_mask(DNNL_ARG_SRC, 0);
    Attributes.set_zero_points_mask(DNNL_ARG_SRC, 0);
    Arguments[DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS] =
        Over(P.Scales, {P.M}, Type::f32, Tag::a);
    Arguments[DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC] =
        Over(&ScaleOfB, {1}, Type::f32, Tag::a);
    Arguments[DNNL_ARG_ATTR_ZERO_POINTS | DNNL_ARG_SRC] =
        Over(&ZeroOfB, {1}, Type::s32, Tag::a);
  }

  bool Packs = P.Kind != Work::Dense;
  dnnl::matmul::primitive_desc Plan(
      Engine, Arguments[DNNL_ARG_SRC].get_desc(),
      Packs ? memory::desc({P.K, P.M}, OfA, Tag::any) : Given.get_desc(),
      Arguments[DNNL_ARG_DST].get_desc(), Attributes);
  if (Packs) {
    memory Packed(Plan.weights_desc(), Engine);
    dnnl::reorder(Given, Packed).execute(Stream, Given, Packed);
    Arguments[DNNL_ARG_WEIGHTS] = Packed;
  }
  return [Product = dnnl::matmul(Plan), Arguments] {
    Product.execute(Stream, Arguments);
  };
}
#else
Run withDnnlGemm(const Problem &) { return {}; }
Run withDnnlMatmul(const Problem &) { return {}; }
#endif
