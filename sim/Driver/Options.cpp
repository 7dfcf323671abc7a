//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The command line of tessera-sim.
///
//===----------------------------------------------------------------------===//

#include "Driver/Options.h"
#include "Machine/Report.h"
#include "compat/Driver.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace tessera::compat::options;

namespace tessera::sim {

constexpr StringLiteral Usage =
    R"(usage: tessera-sim --arch=ARCH [options] [clang flags] FILE... [-- program arguments]

Compiles the files with Tessera and runs them on a simulated GPU. They are CUDA
if ARCH is like sm_80, and HIP if ARCH is like gfx1100.

  -o PROGRAM      write the program, to run or debug later
  --stop-at-nan   report the first NaN that device code makes
  --profile       count bank conflicts and global sectors for each line
  --seed=N        run blocks, waves and lanes in another order
  --no-races      do not report races
  --no-unwritten  do not report results that depend on unwritten data
)";

/// Returns false if \p Argument is not one of the simulator's own.
static bool readOwn(StringRef Argument, Options &O) {
  if (Argument == "--help" || Argument == "-h") {
    outs() << Usage;
    std::exit(0);
  }
  if (Argument.consume_front("--arch=")) {
    std::optional<GPU> Target = GPU::parse(Argument);
    if (!Target)
      fail("unknown architecture '" + Argument +
           "': name one such as sm_80 or gfx1100");
    O.Target = *Target;
  } else if (Argument.consume_front("--seed=")) {
    if (Argument.getAsInteger(10, O.Checks.Seed))
      fail("the seed '" + Argument + "' is not a whole number from 0");
  } else if (Argument == "--stop-at-nan") {
    O.Checks.StopsAtNaN = true;
  } else if (Argument == "--profile") {
    O.Checks.Profiles = true;
  } else if (Argument == "--no-races") {
    O.Checks.FindsRaces = false;
  } else if (Argument == "--no-unwritten") {
    O.Checks.FindsUnwritten = false;
  } else {
    return false;
  }
  return true;
}

static void addInput(StringRef File, Options &O) {
  StringRef Extension = sys::path::extension(File);
  bool IsLinked = is_contained({".o", ".a", ".so"}, Extension) ||
                  File.rtrim("0123456789.").ends_with(".so");
  (IsLinked            ? O.LinkFlags
   : Extension == ".c" ? O.CSources
                       : O.Sources)
      .push_back(File.str());
}

/// The simulator's library takes the place of these.
static bool isVendorsRuntime(StringRef Library) {
  return is_contained({"cuda", "cudart", "cudart_static", "amdhip64"}, Library);
}

static void readClangs(ArrayRef<const char *> Flags, Options &O) {
  unsigned Incomplete = 0, Missing = 0;
  opt::InputArgList Parsed = compat::getDriverOptTable().ParseArgs(
      Flags, Incomplete, Missing, opt::Visibility(ClangOption));
  if (Missing)
    fail(Twine(Flags[Incomplete]) + " needs a value");
  for (const opt::Arg *A : Parsed) {
    const opt::Option &Kind = A->getOption();
    if (Kind.matches(OPT_INPUT)) {
      addInput(A->getValue(), O);
    } else if (Kind.matches(OPT_o)) {
      O.Output = A->getValue();
    } else if (Kind.matches(OPT_cuda_path_EQ)) {
      O.Toolkit = A->getValue();
    } else if (Kind.matches(OPT_l) && isVendorsRuntime(A->getValue())) {
      continue;
    } else if (Kind.matches(OPT_Action_Group) || Kind.matches(OPT_shared)) {
      fail(A->getSpelling() + " is not supported: tessera-sim builds a whole "
                              "program, so name all of its files");
    } else if (Kind.matches(OPT_fgpu_rdc)) {
      fail(A->getSpelling() +
           " is not modelled: device code can call only what "
           "its own file defines");
    } else if (!Kind.matches(OPT_x)) {
      opt::ArgStringList Words;
      A->render(Parsed, Words);
      append_range(O.LinkFlags, Words);
      if (!Kind.hasFlag(LinkerInput))
        append_range(O.CompileFlags, Words);
    }
  }
}

Options Options::parse(ArrayRef<char *> Argv) {
  Options O;
  O.Program.push_back(Argv.front());
  Argv = Argv.drop_front();
  SmallVector<const char *> Flags(
      Argv.take_until([](StringRef A) { return A == "--"; }));
  append_range(O.Program,
               Argv.drop_front(std::min(Flags.size() + 1, Argv.size())));
  O.Program.push_back(nullptr);

  BumpPtrAllocator Strings;
  if (Error E = cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Flags))
    fail(toString(std::move(E)));
  erase_if(Flags, [&](StringRef Argument) { return readOwn(Argument, O); });
  O.Toolkit = sys::Process::GetEnv("CUDA_HOME").value_or("/usr/local/cuda");
  readClangs(Flags, O);
  // The language follows the architecture, whatever the main file is called.
  if (O.Sources.empty())
    std::swap(O.Sources, O.CSources);
  if (O.Target.Name.empty() || O.Sources.empty())
    fail(Twine(O.Target.Name.empty() ? "no --arch" : "no source file") +
         " was given\n" + Usage.rtrim());
  return O;
}

} // namespace tessera::sim
