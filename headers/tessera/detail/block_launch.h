//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The entry of a block kernel, and its launch.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_LAUNCH_H
#define TESSERA_DETAIL_BLOCK_LAUNCH_H

#include "block_checks.h"
#include "block_producer.h"
#include "block_rings.h"
#include "block_runtime.h"
#include <map>
#include <mutex>
#include <utility>

namespace tessera::block {

/// How many jobs a launch has.
struct grid {
  long long rows, cols, batches;

  template <class Rows, class Cols = int, class Batches = int,
            class = std::enable_if_t<std::is_integral_v<Rows>>>
  TESSERA_DETAIL_HOST_DEVICE constexpr grid(Rows down, Cols across = 1,
                                            Batches deep = 1)
      : rows(static_cast<long long>(down)),
        cols(static_cast<long long>(across)),
        batches(static_cast<long long>(deep)) {}
};

namespace detail {

#if defined(__HIP__)
#define TESSERA_DETAIL_BOUNDS(threads)                                         \
  amdgpu_flat_work_group_size(threads, threads)
#else
#define TESSERA_DETAIL_BOUNDS(threads) launch_bounds(threads, 1)
#endif
// Clang 19 lacks the attribute, and so does not use TMA.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700 &&                          \
    __has_attribute(grid_constant)
#define TESSERA_DETAIL_IN_PLACE __attribute__((grid_constant))
#else
#define TESSERA_DETAIL_IN_PLACE
#endif

/// Each kernel of a choice has an entry on every GPU. Those that the GPU does
/// not choose are empty.
template <class K, class Choice, int Index>
__attribute__((global, TESSERA_DETAIL_BOUNDS(layout<K>::threads))) void
entry([[maybe_unused]] TESSERA_DETAIL_IN_PLACE const K kernel,
      [[maybe_unused]] const schedule s) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  if constexpr (Choice::chosen.chosen == Index) {
    if constexpr (layout<K>::feed == by_boxes)
      run_jobs(kernel, s, block_number());
    else
      run_one_job(kernel, s, block_number());
  }
#endif
}

#undef TESSERA_DETAIL_BOUNDS
#undef TESSERA_DETAIL_IN_PLACE

/// Checks each view, and passes other arguments on.
struct binder {
  const plan &p;
  status outcome = {};
  int number = 0;

  template <class T> const T &operator()(const T &argument) {
    ++number;
    return argument;
  }

  template <class T> checked_view<T> operator()(const matrix_view<T> &v) {
    constexpr long long most = 0x7fff0000;
    auto is_within = [](long long n, long long limit) {
      return n >= 0 && n <= limit;
    };
    const char *fault =
        !is_within(v.rows, most) || !is_within(v.cols, most) ||
                !is_within(v.batches, most)
            ? "its rows, columns and batches must be from 0 to 2147418112"
        : !is_within(v.stride, most) || !is_within(v.batch_stride, 1LL << 48)
            ? "its stride must be from 0 to 2147418112, and that of its "
              "batches from 0 to 2^48"
        : !v.data && v.rows && v.cols && v.batches ? "its pointer is null"
        : reinterpret_cast<size_t>(v.data) % sizeof(T)
            ? "its pointer is no multiple of the size of an element"
        : (v.cols | v.stride | v.batch_stride) % per_unit<T>
            ? "its columns and strides must be even, or they split a byte of "
              "4-bit elements"
        : v.rows > 1 && v.stride && v.stride < v.cols && !std::is_const_v<T>
            ? "its rows overlap, since the stride is less than the columns; if "
              "it is only read, pass a pointer to const"
            : nullptr;
    ++number;
    if (fault && outcome.ok())
      outcome = {invalid_value, "argument %d is no valid view: %s", number,
                 fault};
    checked_view<T> checked{fault ? matrix_view<T>{} : v, nullptr,
                            p.stores_boxes};
    if (p.loads_boxes)
      checked.describe = describe_to_tma;
    return checked;
  }
};

/// Reads the plan at a program's first launch on each device.
template <class Choice>
status find_plan(fitted_plan &p, const void *const *functions) {
  static std::mutex lock;
  static std::map<int, fitted_plan> known;
  int device = 0;
  if (status s = find_device(device); !s.ok())
    return s;
  std::lock_guard<std::mutex> guard(lock);
  if (auto found = known.find(device); found != known.end()) {
    p = found->second;
    return {};
  }
  status s = attempt(read_plan(p, plan_of<Choice>),
                     "find the kernel's code for this device");
  if (s.ok() && (s = fit(p, functions[p.chosen], device)).ok())
    known[device] = p;
  return s;
}

inline status run(const fitted_plan &p, void *kernel, grid g, stream_t stream) {
  constexpr long long most_jobs = 1LL << 30, most_blocks = 1 << 22;
  long long jobs = 0;
  if (g.rows < 0 || g.cols < 0 || g.batches < 0 ||
      __builtin_mul_overflow(g.rows, g.cols, &jobs) ||
      __builtin_mul_overflow(jobs, g.batches, &jobs) || jobs > most_jobs)
    return status(invalid_value,
                  "a grid of %lld x %lld x %lld jobs must have no negative "
                  "side, and at most %lld jobs",
                  g.rows, g.cols, g.batches, most_jobs);
  bool is_paired =
      p.cluster > 1 && g.rows % 2 == 0 && (!p.is_persistent || p.resident[1]);
  long long at_once = p.is_persistent ? jobs : most_blocks;
  for (long long first = 0; first < jobs; first += at_once) {
    long long count = lesser(at_once, jobs - first), blocks = count;
    if (p.is_persistent)
      blocks = lesser<long long>(count, greater(p.resident[is_paired], 1));
    schedule s{unsigned(g.rows),   unsigned(g.cols),        unsigned(first),
               unsigned(blocks),   unsigned(first + count), unsigned(p.stages),
               is_paired ? 2U : 1U};
    void *arguments[] = {kernel, &s};
    if (error_t failure = start(p.entry, s, arguments, stream))
      return attempt(failure, "launch the kernel");
  }
  return {};
}

template <class K, class... Arguments>
status run_as(const fitted_plan &p, const grid *g, stream_t stream,
              const Arguments &...arguments) {
  if (error_t failure = allow_shared_memory(p.entry))
    return attempt(failure, "give the kernel its shared memory");
  binder bind{p};
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#pragma clang diagnostic ignored "-Wconversion"
#pragma clang diagnostic ignored "-Wmissing-braces"
  K kernel{bind(arguments)...};
#pragma clang diagnostic pop
  if (!bind.outcome.ok())
    return bind.outcome;
  if constexpr (has_jobs<K>)
    return run(p, &kernel, g ? *g : grid(kernel.jobs()), stream);
  else
    return run(p, &kernel, *g, stream);
}

template <class... Ks, int... Indices, class... Arguments>
status launch_one_of(std::integer_sequence<int, Indices...>, const grid *g,
                     stream_t stream, const Arguments &...arguments) {
  using Choice = choice<Ks...>;
  using Last = layout<__type_pack_element<sizeof...(Ks) - 1, Ks...>>;
  status outcome;
  if constexpr (require<Choice::fits, is_too_large,
                        sizeof(typename Last::stage),
                        greater(Last::free_bytes, 0)>) {
    const void *functions[] = {
        reinterpret_cast<const void *>(&entry<Ks, Choice, Indices>)...};
    fitted_plan p{};
    outcome = find_plan<Choice>(p, functions);
    if (outcome.ok())
      ((p.chosen == Indices
            ? void(outcome = run_as<Ks>(p, g, stream, arguments...))
            : void()),
       ...);
  }
  return outcome;
}

} // namespace detail

/// Runs a job of `Kernel` for each place in the grid. `arguments` become its
/// members, in order; a `view` becomes a tensor.
template <class Kernel, class... More, class... Arguments>
status launch(grid jobs, detail::stream_t stream,
              const Arguments &...arguments) {
  if constexpr (detail::require<sizeof...(More) == 0, detail::has_one_grid> &&
                detail::is_kernel<Kernel, Arguments...>())
    return detail::launch_one_of<Kernel>(std::integer_sequence<int, 0>(), &jobs,
                                         stream, arguments...);
  return {};
}

/// Runs the one of `Kernels` that suits the device, on the grid that its
/// `jobs()` gives. List those with larger tiles first.
template <class... Kernels, class... Arguments>
status launch(detail::stream_t stream, const Arguments &...arguments) {
  if constexpr ((detail::is_kernel<Kernels, Arguments...>() && ...) &&
                detail::require<(detail::has_jobs<Kernels> && ...),
                                detail::lacks_jobs>)
    return detail::launch_one_of<Kernels...>(
        std::make_integer_sequence<int, sizeof...(Kernels)>(), nullptr, stream,
        arguments...);
  return {};
}

} // namespace tessera::block

#endif // TESSERA_DETAIL_BLOCK_LAUNCH_H
