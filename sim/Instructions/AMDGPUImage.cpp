//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMD's image instructions, and those that find a cube's face, after the RDNA
/// instruction set guides.
///
//===----------------------------------------------------------------------===//

#include "Instructions/ImageDescriptor.h"
#include "Instructions/Instructions.h"
#include "Instructions/Number.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <algorithm>
#include <cmath>

using namespace llvm;

namespace tessera::sim {
namespace {

using Texel = std::array<double, 4>;
using Index = std::array<int64_t, 3>;

/// What an intrinsic's name and type say. Its operands are a store's data, the
/// channel mask, gradients, coordinates, a level, the image and the sampler.
struct ImageInstruction {
  enum ActionKind { Load, Store, Sample, Gather } Action;
  bool HasLevel, HasGradients;
  Image::Kind Shape;
  Format Data;

  bool hasLayers() const { return Shape >= Image::Cube; }
  unsigned axes() const {
    return Shape == Image::Volume                              ? 3
           : Shape == Image::Line || Shape == Image::LineArray ? 1
                                                               : 2;
  }
  unsigned mask() const { return Action == Store; }
  unsigned coordinates() const {
    return mask() + 1 + HasGradients * 2 * axes();
  }
  unsigned level() const { return coordinates() + axes() + hasLayers(); }
  unsigned image() const { return level() + HasLevel; }
};

/// One lane's execution of an image instruction.
class Execution {
public:
  Execution(const ImageInstruction &I, Lane &L);
  void run();

private:
  /// Address operands have 16 bits where the optimiser found that enough.
  int64_t integer(unsigned N) const {
    return L.operandSize(N) == 2 ? L.get<uint16_t>(N) : L.get<uint32_t>(N);
  }
  double real(unsigned N) const {
    return decode(L.operandSize(N) == 2 ? Format::F16 : Format::F32,
                  L.operand(N));
  }
  Format channelFormat() const {
    return View.ChannelSize == 1   ? Format::U8
           : View.ChannelSize == 2 ? Format::F16
                                   : Format::F32;
  }

  /// The texel's memory, or null outside the image.
  char *locate(Index At) const;
  Texel read(Index At);
  void write(Index At) const;
  void deliver(const Texel &Value, unsigned Mask) const;

  void transfer();
  unsigned chooseLevel(const Sampler &S) const;
  int64_t applyEdge(int64_t X, unsigned Axis, const Sampler &S) const;
  void sample();

  const ImageInstruction &I;
  Lane &L;
  ImageWords Words;
  /// The image, from the level in use.
  Image View = {};
  /// Whether the result depends on something that nothing wrote.
  bool IsUnwritten = false;
};

} // namespace

Execution::Execution(const ImageInstruction &I, Lane &L)
    : I(I), L(L), Words(L.get<ImageWords>(I.image())) {
  std::optional<Image> Decoded = decodeImage(Words, L.target());
  if (!Decoded)
    L.report("the image descriptor of " + L.action().Name +
             " has a type or format that is not modelled");
  View = *Decoded;
  bool FacesAsLayers = View.Type == Image::Cube && I.Shape == Image::PlaneArray;
  if (View.Type != I.Shape && !FacesAsLayers)
    L.report(L.action().Name + " is given an image of another shape");
}

char *Execution::locate(Index At) const {
  for (auto [X, Size] : zip(At, View.Size))
    if (X < 0 || X >= Size)
      return nullptr;
  return View.texel(At[0], At[1], At[2]);
}

Texel Execution::read(Index At) {
  Texel Value = {};
  const char *Bytes = locate(At);
  if (Bytes) {
    L.read(Bytes, {View.texelSize(), 1, Space::Global});
    IsUnwritten |= isUnwritten(Bytes, View.texelSize());
  }
  for (unsigned C = 0; Bytes && C < 4; ++C) {
    unsigned Select = channelSelect(Words, C);
    if (Select - 4 < View.Channels)
      Value[C] = decode(channelFormat(), Bytes, Select - 4) /
                 (View.ChannelSize == 1 ? 255 : 1);
    else
      Value[C] = Select == 1;
  }
  return Value;
}

/// A store writes whole texels. Channels outside the mask get zero, or from
/// gfx12 the first value.
void Execution::write(Index At) const {
  char *Bytes = locate(At);
  if (!Bytes)
    return;
  std::array<char, 16> Stored, Shadow = {};
  unsigned Given = 0;
  for (unsigned C = 0; C < View.Channels; ++C) {
    double Value = 0;
    if (L.get<unsigned>(I.mask()) >> C & 1)
      Value = decode(I.Data, L.operand(0), Given++);
    else if (L.target().Version >= 0x1200)
      Value = decode(I.Data, L.operand(0));
    if (View.ChannelSize == 1)
      Value = std::rint(std::fmin(std::fmax(Value, 0), 1) * 255);
    encode(channelFormat(), Value, Stored.data(), C);
  }
  if (isUnwritten(L.operand(0), Given * sizeOf(I.Data)))
    Shadow.fill(UnwrittenShadow);
  L.write(Bytes, Stored.data(), Shadow.data(),
          {View.texelSize(), 1, Space::Global, true});
}

/// The guides' "D16 Instructions" say that float32 is truncated on its way to
/// float16, and that the other formats are rounded to nearest.
void Execution::deliver(const Texel &Value, unsigned Mask) const {
  RoundingMode Mode = I.Data == Format::F16 && channelFormat() == Format::F32
                          ? RoundingMode::TowardZero
                          : RoundingMode::NearestTiesToEven;
  L.poisonResult();
  unsigned Room = L.resultSize() / sizeOf(I.Data);
  for (unsigned C = 0, Given = 0; C < 4 && Given < Room; ++C)
    if (Mask >> C & 1) {
      markUnwritten(L.result() + Given * sizeOf(I.Data), sizeOf(I.Data),
                    IsUnwritten);
      encode(I.Data, Value[C], L.result(), Given++, Mode);
    }
}

void Execution::transfer() {
  Index At = {};
  for (unsigned Axis = 0; Axis < I.axes(); ++Axis)
    At[Axis] = integer(I.coordinates() + Axis);
  if (I.hasLayers())
    At[2] = integer(I.level() - 1);
  if (int64_t Level = I.HasLevel ? integer(I.level()) : 0; Level < View.Levels)
    View = View.level(Level);
  else
    At[0] = -1;
  if (I.Action == I.Store)
    write(At);
  else
    deliver(read(At), L.get<unsigned>(I.mask()));
}

unsigned Execution::chooseLevel(const Sampler &S) const {
  double Level = I.HasLevel ? real(I.level()) : 0;
  for (unsigned Along = 0; I.HasGradients && Along < 2; ++Along) {
    double Step = 0;
    for (unsigned Axis = 0; Axis < I.axes(); ++Axis)
      Step = std::hypot(Step, real(I.mask() + 1 + Along * I.axes() + Axis) *
                                  (S.Normalized ? View.Size[Axis] : 1));
    Level = std::fmax(Level, std::log2(Step));
  }
  Level = std::fmin(std::fmax(Level, S.MinLevel),
                    std::fmin(S.MaxLevel, View.Levels - 1));
  if (S.LevelFilter == Sampler::BlendLevels && Level != std::floor(Level))
    L.report("filtering between two levels is not modelled");
  return S.LevelFilter == Sampler::NoLevels ? 0 : std::lround(Level);
}

int64_t Execution::applyEdge(int64_t X, unsigned Axis, const Sampler &S) const {
  int64_t Size = View.Size[Axis];
  auto Modulo = [X](int64_t Period) { return (X % Period + Period) % Period; };
  switch (I.Shape == Image::Cube ? Sampler::Clamp : S.Edges[Axis]) {
  case Sampler::Wrap:
    return Modulo(Size);
  case Sampler::Mirror:
    return std::min(Modulo(2 * Size), 2 * Size - 1 - Modulo(2 * Size));
  case Sampler::Clamp:
    return std::clamp<int64_t>(X, 0, Size - 1);
  case Sampler::Border:
    return X;
  }
  L.report("the sampler has an addressing mode that is not modelled");
}

void Execution::sample() {
  Sampler S = decodeSampler(L.get<SamplerWords>(I.image() + 1), L.target());
  S.Normalized &= !L.get<bool>(I.image() + 2);
  View = View.level(chooseLevel(S));

  bool Blends = S.Linear || I.Action == I.Gather;
  auto Limit = [](double X, double Low, double High) {
    return std::fmin(std::fmax(X, Low), High);
  };
  std::array<double, 3> Point = {};
  for (unsigned Axis = 0; Axis < I.axes(); ++Axis) {
    // On a cube's face, coordinates run from 1 to 2.
    double X = real(I.coordinates() + Axis) - (I.Shape == Image::Cube);
    X *= S.Normalized ? View.Size[Axis] : 1;
    // A coordinate keeps eight bits of its fraction, and is rounded to them
    // unless the sampler asks for truncation.
    if (!Blends && !S.Truncates)
      X = std::rint(X * 256) / 256;
    Point[Axis] = Limit(Blends ? X - 0.5 : std::floor(X), -0x1p40, 0x1p40);
  }
  int64_t Layer =
      I.hasLayers() ? Limit(std::rint(real(I.level() - 1)), 0, View.Size[2] - 1)
                    : 0;

  auto Mask = L.get<unsigned>(I.mask());
  Texel Result = {};
  for (unsigned Corner = 0; Corner < 1U << I.axes(); ++Corner) {
    Index At = {0, 0, Layer};
    double Weight = 1;
    for (unsigned Axis = 0; Axis < I.axes(); ++Axis) {
      double X = std::floor(Point[Axis]) + (Corner >> Axis & 1);
      At[Axis] = applyEdge(X, Axis, S);
      Weight *= 1 - std::abs(X - Point[Axis]);
    }
    if (I.Action == I.Gather)
      Result[std::array{3, 2, 0, 1}[Corner]] = read(At)[countr_zero(Mask) % 4];
    else if (Weight != 0)
      for (auto [Sum, Value] : zip(Result, read(At)))
        Sum += Weight * Value;
  }
  deliver(Result, I.Action == I.Gather ? 15 : Mask);
}

void Execution::run() {
  if (I.Action == I.Load || I.Action == I.Store)
    transfer();
  else
    sample();
}

Model modelImage(Callee C) {
  using II = ImageInstruction;
  auto [Rest, ShapeName] = C.Name.rsplit('.');
  auto [ActionName, Variant] = Rest.split('.');
  auto Action = StringSwitch<std::optional<II::ActionKind>>(ActionName)
                    .Case("load", II::Load)
                    .Case("store", II::Store)
                    .Case("sample", II::Sample)
                    .Case("gather4", II::Gather)
                    .Default(std::nullopt);
  auto Shape = StringSwitch<std::optional<Image::Kind>>(ShapeName)
                   .Case("1d", Image::Line)
                   .Case("2d", Image::Plane)
                   .Case("3d", Image::Volume)
                   .Case("cube", Image::Cube)
                   .Case("1darray", Image::LineArray)
                   .Case("2darray", Image::PlaneArray)
                   .Default(std::nullopt);
  if (!Action || !Shape || !is_contained({"", "mip", "lz", "l", "d"}, Variant))
    return std::nullopt;
  bool IsBasic = Variant.empty() && Action != II::Gather;
  if (!hasImages(C.Target) || (C.Target.Version == 0x90a && !IsBasic) ||
      (C.HasHalf && C.Target.Version < 0x800))
    return std::nullopt;
  II I{*Action, Variant == "mip" || Variant == "l", Variant == "d", *Shape,
       C.HasHalf ? Format::F16 : Format::F32};
  if (C.OperandSizes[I.image()] != sizeof(ImageWords))
    return std::nullopt;
  return Operation{Alone, [I](Lane &L) { Execution(I, L).run(); }};
}

/// A direction's face, its two coordinates there, and twice its major axis.
static std::array<float, 4> project(float X, float Y, float Z) {
  if (std::abs(Z) >= std::abs(X) && std::abs(Z) >= std::abs(Y))
    return {Z < 0 ? 5.F : 4.F, Z < 0 ? -X : X, -Y, 2 * Z};
  if (std::abs(Y) >= std::abs(X))
    return {Y < 0 ? 3.F : 2.F, X, Y < 0 ? -Z : Z, 2 * Y};
  return {X < 0 ? 1.F : 0.F, X < 0 ? Z : -Z, -Y, 2 * X};
}

Model modelCube(Callee C) {
  constexpr std::array Parts = {"id", "sc", "tc", "ma"};
  size_t Part = find(Parts, C.Name) - Parts.begin();
  if (Part == Parts.size())
    return std::nullopt;
  return computes([Part](Lane &L) {
    return project(L.get<float>(0), L.get<float>(1), L.get<float>(2))[Part];
  });
}

} // namespace tessera::sim
