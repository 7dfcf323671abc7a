//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Asks the running program which LLVM it is, and words the refusal.
///
//===----------------------------------------------------------------------===//

#include "loader/Loader.h"
#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <string>

namespace fs = std::filesystem;

namespace tessera::loader {
namespace {

template <class Function> Function *findInProgram(const char *Symbol) {
  return reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, Symbol));
}

/// What the running program tells of itself.
struct Host {
  Host() {
    if (auto *Get = findInProgram<void(unsigned *, unsigned *, unsigned *)>(
            "LLVMGetVersion"))
      Get(&Major, &Minor, nullptr);
    // clang::getClangFullVersion(). Under this name it returns our std::string.
    if (auto *Get = findInProgram<std::string()>(
            "_ZN5clang19getClangFullVersionB5cxx11Ev"))
      Banner = Get();
  }

  /// A release keeps its ABI within a minor version. Minor version 0 is any
  /// day's snapshot, as ROCm's compilers are, so only the same one will do.
  bool isOtherVersion() const {
    if (!Banner.empty() && Banner == TESSERA_CLANG_BANNER)
      return false;
    if (!Major)
      return !Banner.empty();
    return Major != LLVM_VERSION_MAJOR || Minor != LLVM_VERSION_MINOR ||
           (Minor == 0 && !Banner.empty());
  }

  bool exportsLLVM() const {
    return Major || !Banner.empty() ||
           findInProgram<void()>("LLVMContextCreate");
  }

  std::string description() const {
    std::error_code Ignored;
    std::string Path = fs::read_symlink("/proc/self/exe", Ignored);
    if (!Banner.empty())
      return Path + " (" + Banner + ")";
    return Major ? Path + " (LLVM " + std::to_string(Major) + "." +
                       std::to_string(Minor) + ")"
                 : Path;
  }

  unsigned Major = 0, Minor = 0;
  std::string Banner;
};

[[noreturn]] void fail(const std::string &Problem, const std::string &Cure) {
  std::fprintf(stderr, "error: %s\nnote: %s\n", Problem.c_str(), Cure.c_str());
  // The dynamic linker may be in the middle of loading this library.
  std::_Exit(EXIT_FAILURE);
}

[[noreturn]] void refuse(const Host &Running, const std::string &Fault,
                         const std::string &Cure) {
  fail("this build of Tessera is for " TESSERA_CLANG_BANNER
       ", but it was loaded into " +
           Running.description() + Fault,
       "compile with " TESSERA_CLANG ", or " + Cure);
}

fs::path ownFolder() {
  Dl_info Library{};
  dladdr(reinterpret_cast<void *>(&ownFolder), &Library);
  std::error_code Ignored;
  fs::path Own = Library.dli_fname;
  return (fs::is_symlink(Own, Ignored) ? fs::canonical(Own, Ignored) : Own)
      .parent_path();
}

} // namespace

void *load(const char *Name) {
  constexpr const char *Rebuild = "build Tessera for your compiler with cmake "
                                  "-DCMAKE_CXX_COMPILER=<its clang++>; "
                                  "it builds for Clang " TESSERA_CLANG_MAJORS;
  Host Running;
  if (Running.isOtherVersion())
    refuse(Running, "", Rebuild);

  fs::path Path = ownFolder() / "tessera" / Name;
  // Bound lazily, a function that a static Clang lacks would fail only in the
  // rare compile that calls it.
  if (void *Library = dlopen(Path.c_str(), RTLD_NOW))
    return Library;
  std::string Reason = dlerror();
  if (std::error_code Ignored; !fs::exists(Path, Ignored))
    fail("Tessera's library " + Path.string() + " is missing",
         "copy the whole installation, not one file of it");
  if (!Running.exportsLLVM())
    refuse(Running, ", which exports none of LLVM's symbols",
           "with a Clang that was built with CLANG_PLUGIN_SUPPORT=ON");
  refuse(Running, ", which lacks a part that it needs: " + Reason, Rebuild);
}

} // namespace tessera::loader
