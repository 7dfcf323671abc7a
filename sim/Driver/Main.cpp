//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// tessera-sim: compiles a CUDA or HIP program and runs it with no GPU.
///
/// Clang compiles each file twice. Host code becomes an object file as usual.
/// Device code becomes lowered IR, which Translate/ turns into another. Both
/// are linked with the library of Runtime/, which stands in for the vendor's.
///
//===----------------------------------------------------------------------===//

#include "Driver/Process.h"
#include "Machine/Report.h"
#include "Translate/Translate.h"
#include "compat/Driver.h"
#include "compat/Version.h"
#include "clang/Basic/TargetOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include <deque>

using namespace llvm;
namespace compat = tessera::compat;
using namespace tessera::sim;

static Arguments operator+(Arguments First, const Arguments &More) {
  append_range(First, More);
  return First;
}

namespace {

class Build {
public:
  explicit Build(const Options &O);

  /// These return false if there were errors, which they have printed.
  bool compile(const std::string &Source);
  bool compileC(const std::string &Source);
  bool link(const MemoryFile &Program) const;

private:
  Arguments commonCommand(const std::string &Id) const;
  TranslationOptions askClang(const Arguments &DeviceCommand) const;
  bool translateDevice(const MemoryFile &Bitcode,
                       const TranslationOptions &How);

  const Options &O;
  const Arguments Clang = {TESSERA_CLANG, "-Qunused-arguments"};
  std::string Root, StandIns;
  std::deque<MemoryFile> Objects;
};

} // namespace

Build::Build(const Options &O) : O(O) {
  static char Anchor;
  std::string Self = sys::fs::getMainExecutable(O.Program.front(), &Anchor);
  Root = sys::path::parent_path(sys::path::parent_path(Self));
  StandIns = Root + "/share/tessera/sim/include";
}

Arguments Build::commonCommand(const std::string &Id) const {
  Arguments Language = {"-x",
                        O.Target.IsAMD ? "hip" : "cuda",
                        "--offload-arch=" + O.Target.Name,
                        "--no-offload-new-driver",
                        "-nogpuinc",
                        "-nogpulib",
                        "-cuid=" + Id,
                        "-Xclang",
                        "-cuid=" + Id};
  // An installed SDK gives only the headers that have no stand-in.
  Arguments SDK =
      O.Target.IsAMD
          ? Arguments{"--rocm-path=" + StandIns, "-no-hip-rt", "-isystem",
                      TESSERA_CLANG_HEADERS "/cuda_wrappers"}
          : Arguments{
                "--cuda-path=" + StandIns,
                "--cuda-feature=+ptx" +
                    std::to_string(std::min(O.Target.Version == 110 ? 90U : 88U,
                                            compat::NewestPTX)),
                "-Xclang",
                "-target-sdk-version=12.0",
                "-idirafter",
                O.Toolkit + "/include",
                "-idirafter",
                O.Toolkit + "/include/cccl"};
  return Clang + Language + SDK +
         Arguments{"-O2",
                   "-gline-tables-only",
                   "-fplugin=" + Root + "/lib/libtessera.so",
                   "-fenable-matrix",
                   "-I" + Root + "/include",
                   "-isystem",
                   StandIns,
                   "-include",
                   "tessera_sim/prelude.h",
                   "-D__TESSERA_SIM__"};
}

/// Learns what the flags come to, wherever they were written.
TranslationOptions Build::askClang(const Arguments &DeviceCommand) const {
  TranslationOptions How{"",
                         O.Target,
                         O.Checks,
                         false,
                         {Root + "/include/", StandIns, TESSERA_CLANG_HEADERS,
                          "/usr/include/", O.Toolkit + "/include/"}};
  // The compile that follows reports what is wrong with them.
  clang::CreateInvocationOptions Quietly;
  Quietly.Diags = makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      makeIntrusiveRefCnt<clang::DiagnosticIDs>(),
      compat::defaultDiagnosticOptions(), new clang::IgnoringDiagConsumer);
  auto Invocation = clang::createInvocation(
      map_to_vector(DeviceCommand, std::mem_fn(&std::string::c_str)), Quietly);
  if (!Invocation)
    return How;
  for (StringRef Feature : Invocation->getTargetOpts().FeaturesAsWritten)
    if (Feature.consume_front("+wavefrontsize"))
      Feature.getAsInteger(10, How.Target.WaveSize);
  How.Options.IsDebuggable = Invocation->getCodeGenOpts().hasReducedDebugInfo();
  How.FusesEverywhere = Invocation->getLangOpts().getDefaultFPContractMode() ==
                        clang::LangOptions::FPM_Fast;
  return How;
}

bool Build::translateDevice(const MemoryFile &Bitcode,
                            const TranslationOptions &How) {
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Bitcode.path(), Problem, Context);
  if (!M)
    fail("cannot read the device code: " + Problem.getMessage());
  raw_fd_ostream Object(Objects.emplace_back().Descriptor,
                        /*shouldClose=*/false);
  Error E = translate(*M, How, Object);
  bool Failed = bool(E);
  logAllUnhandledErrors(std::move(E), errs());
  return !Failed;
}

bool Build::compile(const std::string &Source) {
  std::string Id = "sim" + std::to_string(Objects.size());
  Arguments Common = commonCommand(Id), Files = {"-c", Source, "-o", "-"};
  // The simulator's pass must come before any other plugin's.
  Arguments Device =
      Common +
      Arguments{"-fpass-plugin=" + Root + "/lib/libtessera-sim-plugin.so",
                "--cuda-noopt-device-debug"} +
      O.CompileFlags +
      Arguments{"--offload-device-only", "--no-gpu-bundle-output",
                "-emit-llvm"} +
      Arguments(compat::KeepMergedLines.begin(),
                compat::KeepMergedLines.end()) +
      Files;
  TranslationOptions How = askClang(Device);
  How.Id = Id;
  Arguments WaveSize = {"-D__TESSERA_SIM_WAVE_SIZE__=" +
                        std::to_string(How.Target.WaveSize)};
  if (!How.Options.IsDebuggable)
    Device.push_back("-gline-tables-only");

  // Clang registers kernels only if it has a GPU binary to embed.
  MemoryFile Bitcode, HostLog, Binary(Id + '\0');
  Job DeviceJob(Device + WaveSize, &Bitcode);
  Job HostJob(Common + O.CompileFlags + WaveSize + Files +
                  Arguments{"--offload-host-only", "-Xclang",
                            "-fcuda-include-gpubinary", "-Xclang",
                            Binary.path()},
              &Objects.emplace_back(), &HostLog);
  bool DeviceCompiled = DeviceJob.succeeds();
  bool Translated = DeviceCompiled && translateDevice(Bitcode, How);
  bool HostCompiled = HostJob.succeeds();
  // An error in the source would be there twice.
  if (auto Log = MemoryBuffer::getFile(HostLog.path()); Log && DeviceCompiled)
    errs() << (*Log)->getBuffer();
  return Translated && HostCompiled;
}

bool Build::compileC(const std::string &Source) {
  Arguments Flags = O.CompileFlags;
  erase_if(Flags, [](StringRef Flag) {
    return Flag.starts_with("-std=") && Flag.contains("++");
  });
  return Job(Clang +
                 Arguments{"-O2", "-fplugin=" + Root + "/lib/libtessera.so",
                           "-fenable-matrix", "-I" + Root + "/include"} +
                 Flags + Arguments{"-x", "c", "-c", Source, "-o", "-"},
             &Objects.emplace_back())
      .succeeds();
}

bool Build::link(const MemoryFile &Program) const {
  Arguments Command = Clang + Arguments{"--ld-path=" TESSERA_LLD};
  for (const MemoryFile &Object : Objects)
    Command.push_back(Object.path());
  return Job(Command + O.LinkFlags +
                 Arguments{Root + "/lib/libtessera-sim.so", "-Xlinker",
                           "-rpath", "-Xlinker", Root + "/lib", "-o",
                           O.Output.value_or("-")},
             O.Output ? nullptr : &Program)
      .succeeds();
}

int main(int Argc, char **Argv) {
  Options O = Options::parse({Argv, size_t(Argc)});
  Build B(O);
  MemoryFile Program;
  if (!all_of(O.Sources, [&](auto &File) { return B.compile(File); }) ||
      !all_of(O.CSources, [&](auto &File) { return B.compileC(File); }) ||
      !B.link(Program))
    return 1;
  if (!O.Output)
    becomeProgram(Program, O.Program.data());
}
