//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The products in ggml, on one thread of the build of its CPU back end that
/// suits this processor best. The folder BACK_ENDS holds those builds.
///
//===----------------------------------------------------------------------===//

#include "Problem.h"

#ifdef BACK_ENDS
#include <dlfcn.h>
#include <filesystem>
#include <ggml-backend.h>
#include <memory>

namespace {

template <class Function> Function *find(void *Library, const char *Name) {
  return reinterpret_cast<Function *>(dlsym(Library, Name));
}

ggml_backend_reg_t loadBest() {
  void *Best = nullptr;
  int BestScore = 0;
  for (const auto &File : std::filesystem::directory_iterator(BACK_ENDS)) {
    if (!File.path().filename().string().starts_with("libggml-cpu-"))
      continue;
    void *Library = dlopen(File.path().c_str(), RTLD_NOW);
    int Score = Library ? find<int()>(Library, "ggml_backend_score")() : 0;
    if (Score > BestScore) {
      Best = Library;
      BestScore = Score;
    }
  }
  return Best ? find<ggml_backend_reg_t()>(Best, "ggml_backend_init")()
              : nullptr;
}

Run multiply(const Problem &P, bool Repacks) {
  static ggml_backend_reg_t Registry = loadBest();
  if (!Registry)
    return {};
  ggml_backend_dev_t Device = ggml_backend_reg_dev_get(Registry, 0);
  std::shared_ptr<ggml_backend> BackEnd(ggml_backend_dev_init(Device, nullptr),
                                        ggml_backend_free);
  reinterpret_cast<ggml_backend_set_n_threads_t>(
      ggml_backend_reg_get_proc_address(
          Registry, "ggml_backend_set_n_threads"))(BackEnd.get(), 1);

  std::shared_ptr<ggml_context> Context(
      ggml_init({1 << 20, nullptr, /*no_alloc=*/true}), ggml_free);
  ggml_tensor *A = ggml_new_tensor_2d(
      Context.get(), P.Kind == Work::Q8_0 ? GGML_TYPE_Q8_0 : GGML_TYPE_Q4_0,
      P.K, P.M);
  ggml_tensor *B = ggml_new_tensor_2d(Context.get(), GGML_TYPE_F32, P.K, P.N);
  ggml_tensor *C = ggml_mul_mat(Context.get(), A, B);
  B->data = P.B;
  C->data = P.C;

  std::shared_ptr<ggml_backend_buffer> Repacked;
  if (Repacks) {
    ggml_backend_buffer_type_t *Types =
        reinterpret_cast<ggml_backend_dev_get_extra_bufts_t>(
            ggml_backend_reg_get_proc_address(
                Registry, "ggml_backend_dev_get_extra_bufts"))(Device);
    if (!*Types)
      return {};
    Repacked.reset(ggml_backend_buft_alloc_buffer(
                       *Types, ggml_backend_buft_get_alloc_size(*Types, A)),
                   ggml_backend_buffer_free);
    ggml_backend_tensor_alloc(Repacked.get(), A,
                              ggml_backend_buffer_get_base(Repacked.get()));
    if (!ggml_backend_dev_supports_op(Device, C))
      return {};
    ggml_backend_tensor_set(A, P.A, 0, ggml_nbytes(A));
  } else {
    A->data = P.A;
  }
  ggml_cgraph *Graph = ggml_new_graph(Context.get());
  ggml_build_forward_expand(Graph, C);
  return [BackEnd, Context, Repacked, Graph] {
    ggml_backend_graph_compute(BackEnd.get(), Graph);
  };
}

} // namespace

Run withGgml(const Problem &P) { return multiply(P, false); }
Run withGgmlRepacked(const Problem &P) { return multiply(P, true); }
#else
Run withGgml(const Problem &) { return {}; }
Run withGgmlRepacked(const Problem &) { return {}; }
#endif
