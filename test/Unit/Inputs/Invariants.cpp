// Breaks layouts, rows and plans one invariant at a time, and prints the verdicts.
#include "Lower/Matrix/Product/Plan.h"
#include "Target/Covering.h"
#include "Target/Processor.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace tessera;

static void print(StringRef What, Error E) {
  std::string Reason = toString(std::move(E));
  outs() << What << ": " << (Reason.empty() ? "valid" : Reason) << '\n';
}

static void layouts() {
  for (StringRef Text : {"c0 r3 | c1 c2 r0 r1 r2", "c0 r3 | c1 c2 r0 r1",
                         "c0 r3 | c1 c1 r0 r1 r2", "c1 r3 | c1 c2 r0 r1 r2",
                         "c0 r4 | c1 c2 r0 r1 r2", "c0 r3 | c1 c2 0 r1 r2"})
    print(Text, Layout::parse(Text).verify({16, 8}, 32));
}

static void rows() {
  const MatrixUnit &Good =
      *MatrixUnit::of(Processor::get(Triple("amdgcn"), "gfx1201", ""));
  const MatrixInstruction &I = Good.Instructions.front();
  auto With = [&](const InstructionForm &Form,
                  const InstructionSignature &Signature) {
    MatrixInstruction Row{"", I.A, I.B, I.Sum, Form, Signature, I.Intrinsic};
    MatrixUnit Unit = Good;
    Unit.Instructions = Row;
    return Unit.verify();
  };
  print("as it is", With(I.Form, I.Signature));
  print("wrong shape",
        With({{16, 16, 32}, I.Form.A, I.Form.B, I.Form.D}, I.Signature));
  const MatrixInstruction *OnIntegers = find_if(
      Good.Instructions, [](const auto &Row) { return isInteger(Row.A); });
  print("wrong arguments", With(I.Form, OnIntegers->Signature));
  print("two orders of K",
        With({I.Form.Size, "c0 c1 c2 | r0 r1 r2 r3 c3", I.Form.B, I.Form.D},
             I.Signature));
  print("K in other lanes", With({I.Form.Size, "c0 c1 c3 | c2 r0 r1 r2 r3",
                                  "r0 r1 r3 | r2 c0 c1 c2 c3", I.Form.D},
                                 I.Signature));
  MatrixUnit Larger = Good;
  Larger.TileEdge = 32;
  Larger.Tiles = Good.Tiles.drop_while(
      [](const TileLayout &Tile) { return Tile.Depth != 0; });
  print("wrong tile", Larger.verify());
}

static void plans() {
  auto Verify = [](matrix::Panel Second) {
    return matrix::Plan{{{0, 16, 2, 4, 8}, Second}}.verify({35, 9, 7});
  };
  print("whole", Verify({32, 3, 1, 9, 4}));
  print("overlap", Verify({31, 4, 1, 9, 4}));
  print("short", Verify({32, 2, 1, 9, 4}));
  print("wide", Verify({32, 3, 1, 10, 4}));
  print("spread", Verify({32, 3, 1, 9, 4, 8}));
  matrix::Panel Chained{32, 3, 1, 9, 4};
  Chained.Chains = 2;
  Chained.Unroll = 3;
  print("chains", Verify(Chained));
}

static void processors() {
  for (StringRef Name : {"sm_80", "sm_89", "sm_90", "sm_90a", "sm_100a"}) {
    outs() << Name << " meets:";
    for (StringRef Needs : {"sm_80", "sm_89", "sm_90a", "sm_80 !sm_90"})
      if (Processor::get(Triple("nvptx64"), Name, "").meets(Needs))
        outs() << " '" << Needs << "'";
    outs() << '\n';
  }
}

int main() {
  layouts();
  rows();
  plans();
  processors();
}
