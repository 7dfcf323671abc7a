//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// tessera-sim: compiles a CUDA or HIP program and runs it with no GPU.
///
/// Clang runs twice. Device code becomes lowered IR, which the Device compiles
/// for the host. Host code becomes a shared library, whose main() is called.
///
//===----------------------------------------------------------------------===//

#include "Driver/Device.h"
#include "Machine/Report.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <dlfcn.h>
#include <unistd.h>

using namespace llvm;
using namespace tessera::sim;

namespace {

constexpr StringLiteral Usage =
    "usage: tessera-sim --arch=ARCH [clang flags] FILE [-- program arguments]\n"
    "\n"
    "Compiles FILE with Tessera and runs it on a simulated GPU. FILE is CUDA\n"
    "if ARCH is like sm_80, and HIP if ARCH is like gfx1100.\n";

using Arguments = std::vector<std::string>;

struct Options {
  GPU Target;
  /// The user's flags for Clang, and the source file.
  Arguments Clang;
  /// The program's argv, with its final null.
  std::vector<char *> Program;
};

class TemporaryFile {
public:
  explicit TemporaryFile(StringRef Suffix) {
    if (std::error_code Error =
            sys::fs::createTemporaryFile("tessera-sim", Suffix, Path))
      fail("cannot create a temporary file: " + Error.message());
    Remover.setFile(Path);
    sys::RemoveFileOnSignal(Path);
  }
  std::string path() const { return Path.str().str(); }

private:
  SmallString<128> Path;
  FileRemover Remover;
};

} // namespace

static Options parseOptions(MutableArrayRef<char *> Argv) {
  Options O;
  O.Program.push_back(Argv.consume_front());
  std::optional<GPU> Target;
  bool Wave64 = false;
  while (!Argv.empty()) {
    StringRef Argument = Argv.consume_front();
    if (Argument == "--")
      break;
    if (Argument == "--help" || Argument == "-h") {
      outs() << Usage;
      std::exit(0);
    }
    if (Argument.consume_front("--arch=")) {
      Target = GPU::parse(Argument);
      if (!Target)
        fail("unknown architecture '" + Argument +
             "': name one such as sm_80 or gfx1100");
      continue;
    }
    if (Argument == "-fgpu-rdc" || Argument == "-fcuda-rdc")
      fail(Argument + " is not modelled: a program is one file, and needs no "
                      "separate compilation");
    if (Argument == "-mwavefrontsize64" || Argument == "-mno-wavefrontsize64")
      Wave64 = Argument == "-mwavefrontsize64";
    O.Clang.push_back(Argument.str());
  }
  if (!Target || O.Clang.empty())
    fail(Twine(Target ? "no source file" : "no --arch") + " was given\n" +
         Usage.rtrim());
  O.Target = *Target;
  if (Wave64 && O.Target.IsAMD)
    O.Target.WaveSize = 64;
  append_range(O.Program, Argv);
  O.Program.push_back(nullptr);
  return O;
}

/// The command line that both compilations share.
static Arguments commonCommand(const Options &O) {
  std::string Self = sys::fs::getMainExecutable(
      O.Program.front(), reinterpret_cast<void *>(&commonCommand));
  std::string Root = sys::path::parent_path(sys::path::parent_path(Self)).str();
  std::string StandIns = Root + "/share/tessera/sim/include";
  bool IsAMD = O.Target.IsAMD;
  Arguments Command = {TESSERA_CLANG, "-O2", "-Qunused-arguments", "-cuid=sim"};
  auto Add = [&](const Arguments &More) { append_range(Command, More); };
  Add({"-fplugin=" + Root + "/lib/libtessera.so", "-fenable-matrix",
       "-I" + Root + "/include"});
  Add({"-x", IsAMD ? "hip" : "cuda", "--offload-arch=" + O.Target.Name,
       "--no-offload-new-driver", "-nogpuinc", "-nogpulib"});
  // Installed SDKs must make no difference.
  if (IsAMD)
    Add({"--rocm-path=" + StandIns, "-no-hip-rt", "-isystem",
         TESSERA_CLANG_HEADERS "/cuda_wrappers"});
  else
    Add({"--cuda-path=" + StandIns, "--cuda-feature=+ptx88", "-Xclang",
         "-target-sdk-version=12.9"});
  Add({"-isystem", StandIns, "-include", "tessera_sim/prelude.h",
       "-D__TESSERA_SIM__",
       "-D__TESSERA_SIM_WAVE_SIZE__=" + std::to_string(O.Target.WaveSize)});
  Add(O.Clang);
  return Command;
}

static sys::ProcessInfo start(Arguments Command, const Arguments &More,
                              std::optional<StringRef> Diagnostics) {
  append_range(Command, More);
  std::string Problem;
  bool Failed = false;
  sys::ProcessInfo Process = sys::ExecuteNoWait(
      Command.front(), SmallVector<StringRef>(Command.begin(), Command.end()),
      std::nullopt, {StringRef(), std::nullopt, Diagnostics}, 0, &Problem,
      &Failed);
  if (Failed)
    fail("cannot run " + Command.front() + ": " + Problem);
  return Process;
}

static bool succeeds(const sys::ProcessInfo &Process) {
  return sys::Wait(Process, std::nullopt).ReturnCode == 0;
}

/// Compiles and loads the program. Returns null if Clang reported errors.
static void *load(const Options &O) {
  TemporaryFile Bitcode("bc"), Library("so"), HostLog("txt");
  Arguments Command = commonCommand(O);
  sys::ProcessInfo DeviceJob =
      start(Command,
            {"--offload-device-only", "--no-gpu-bundle-output", "-emit-llvm",
             "-c", "-gline-tables-only", "-o", Bitcode.path()},
            std::nullopt);
  // Clang registers kernels only if it has a GPU binary to embed.
  sys::ProcessInfo HostJob =
      start(Command,
            {"--offload-host-only", "-Xclang", "-fcuda-include-gpubinary",
             "-Xclang", "/dev/null", "-fPIC", "-shared", "-Wl,-Bsymbolic",
             "--ld-path=" TESSERA_LLD, "-o", Library.path()},
            HostLog.path());

  bool DeviceCompiled = succeeds(DeviceJob);
  if (DeviceCompiled)
    Device::create(O.Target, Bitcode.path());
  bool HostCompiled = succeeds(HostJob);
  // An error in the source would be there twice.
  if (!DeviceCompiled)
    return nullptr;
  if (auto Log = MemoryBuffer::getFile(HostLog.path()))
    errs() << (*Log)->getBuffer();
  if (!HostCompiled)
    return nullptr;

  void *Program = dlopen(Library.path().c_str(), RTLD_NOW);
  if (!Program)
    fail(Twine("cannot load the program: ") + dlerror());
  return Program;
}

int main(int Argc, char **Argv) {
  Options O = parseOptions({Argv, size_t(Argc)});
  void *Program = load(O);
  if (!Program)
    return 1;
  sys::unregisterHandlers();
  auto *Main =
      reinterpret_cast<int (*)(int, char **, char **)>(dlsym(Program, "main"));
  if (!Main)
    fail("the program has no main function");
  return Main(int(O.Program.size()) - 1, O.Program.data(), environ);
}
