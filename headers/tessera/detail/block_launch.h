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
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define TESSERA_DETAIL_IN_PLACE __attribute__((grid_constant))
#else
#define TESSERA_DETAIL_IN_PLACE
#endif

/// Each kernel of a choice has an entry on every GPU. Those that the GPU does
/// not choose are empty.
template <class K, class Choice, int Index>
__attribute__((global, TESSERA_DETAIL_BOUNDS(layout<K>::team +
                                             layout<K>::producers))) void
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
              "batches "
              "from 0 to 2^48"
        : !v.data && v.rows && v.cols && v.batches ? "its pointer is null"
        : reinterpret_cast<size_t>(v.data) % sizeof(T)
            ? "its pointer is no multiple of the size of an element"
        : v.rows > 1 && v.stride && v.stride < v.cols && !std::is_const_v<T>
            ? "its rows overlap, since the stride is less than the columns; if "
              "it "
              "is only read, pass a pointer to const"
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

/// Stands for any one member of `K`, so that they can be counted.
template <class K> struct any_member {
  template <class T, class = std::enable_if_t<!std::is_base_of_v<T, K>>>
  operator T() const;
};

/// A number converts as it would in a call, though braces refuse to narrow it.
template <class Number> struct any_number {
  template <class T, class = std::enable_if_t<std::is_convertible_v<Number, T>>>
  operator T() const;
};
template <class T>
using as_argument = std::conditional_t<std::is_arithmetic_v<T>, any_number<T>,
                                       decltype(std::declval<binder &>()(
                                           std::declval<const T &>()))>;

template <class K, class... Arguments,
          class = decltype(K{std::declval<Arguments>()...})>
constexpr bool is_made_of(int) {
  return true;
}
template <class K, class...> constexpr bool is_made_of(long) { return false; }

template <class K, class = void> inline constexpr bool has_types = false;
template <class K>
inline constexpr bool
    has_types<K, std::void_t<typename K::stage, decltype(K::team::size)>> =
        true;

template <class K, class = void> inline constexpr bool has_jobs = false;
template <class K>
inline constexpr bool has_jobs<K, std::void_t<decltype(&K::jobs)>> = true;

/// Only device code sees device functions, so this is asked in one.
template <class K> struct member_check {
  using L = layout<K>;
  template <class T> TESSERA_DETAIL_DEVICE static T any();

  template <class C = const K &>
  TESSERA_DETAIL_DEVICE static constexpr auto has_steps(int)
      -> decltype(int(any<C>().steps(job())), true) {
    return true;
  }
  template <class C = const K &>
  TESSERA_DETAIL_DEVICE static constexpr auto has_load(int)
      -> decltype(any<C>().load(any<loader>(), job(), 0,
                                any<typename L::stage &>()),
                  true) {
    return true;
  }
  template <class C = const K &,
            std::enable_if_t<sizeof(C) && !L::has_resident, int> = 0>
  TESSERA_DETAIL_DEVICE static constexpr auto has_compute(int)
      -> decltype(any<C>().compute(job(), any<steps<typename L::stage> &>()),
                  true) {
    return true;
  }
  template <class C = const K &,
            std::enable_if_t<sizeof(C) && L::has_resident, int> = 0>
  TESSERA_DETAIL_DEVICE static constexpr auto has_compute(int)
      -> decltype(any<C>().load(any<loader>(), job(),
                                any<typename L::resident &>()),
                  any<C>().compute(job(), any<const typename L::resident &>(),
                                   any<steps<typename L::stage> &>()),
                  true) {
    return true;
  }
  TESSERA_DETAIL_DEVICE static constexpr bool has_steps(long) { return false; }
  TESSERA_DETAIL_DEVICE static constexpr bool has_load(long) { return false; }
  TESSERA_DETAIL_DEVICE static constexpr bool has_compute(long) {
    return false;
  }
};

inline constexpr char
    lacks_types[] =
        "a block kernel needs the member types 'team', a block::team, "
        "and 'stage', a struct of tiles",
    lacks_steps[] =
        "a block kernel needs '__device__ int steps(block::job) const'",
    lacks_load[] = "a block kernel needs '__device__ void load(block::loader, "
                   "block::job, int step, stage &) const'",
    lacks_compute[] =
        "a block kernel needs '__device__ void compute(block::job, "
        "block::steps<stage>) const'",
    lacks_resident[] =
        "a block kernel with a 'resident' needs '__device__ void "
        "load(block::loader, block::job, resident &) const' and '__device__ "
        "void "
        "compute(block::job, const resident &, block::steps<stage>) const'",
    lacks_jobs[] =
        "a launch with no grid needs 'block::grid jobs() const' in each "
        "of its kernels",
    is_bad_team[] = "a team has 128, 256, 384 or 512 threads, not {}",
    is_bad_option[] =
        "a kernel's 'stages' must be at least 1, and its 'cluster' 1 "
        "or 2",
    is_not_plain[] =
        "a block kernel's members are copied to the GPU as bytes, so "
        "they must be trivially copyable",
    are_other_arguments[] =
        "these {} arguments do not match the kernel's members; pass one for "
        "each, "
        "in order, with a block::view of the same element type for a tensor",
    is_too_large[] =
        "one stage needs {} bytes of shared memory, but this GPU has "
        "{} for it; use smaller tiles, or give 'launch' a second "
        "kernel that has them";

template <class K, class... Arguments> constexpr bool is_kernel() {
  if constexpr (!require<has_types<K>, lacks_types>) {
    return false;
  } else {
    using M = member_check<K>;
    constexpr bool has_resident = resident_of<K>::exists;
    constexpr int threads = K::team::size;
    return sizeof(stage_kind<typename K::stage>) &&
               sizeof(
                   stage_kind<std::conditional_t<has_resident,
                                                 typename resident_of<K>::type,
                                                 typename K::stage>>) &&
               require < threads % 128 == 0 && threads >= 128 && threads <= 512,
           is_bad_team,
           threads > &&require < stages_of<K> >= 1 &&
               (cluster_of<K> == 1 || cluster_of<K> == 2),
           is_bad_option >
                   &&require<std::is_trivially_copyable_v<K>, is_not_plain> &&
               require<M::has_steps(0), lacks_steps> &&
               require<M::has_load(0), lacks_load> &&
               require < M::has_compute(0),
           has_resident
               ? lacks_resident
               : lacks_compute > &&require <
                         is_made_of<K, as_argument<Arguments>...>(0) &&
                     !is_made_of<K, as_argument<Arguments>..., any_member<K>>(
                         0),
           are_other_arguments, sizeof...(Arguments) > ;
  }
}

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
    return {
        invalid_value,
        "a grid of %lld x %lld x %lld jobs must have no negative side, and at "
        "most %lld jobs",
        g.rows,
        g.cols,
        g.batches,
        most_jobs};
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

inline constexpr char has_one_grid[] =
    "kernels with different tiles need different grids; pass none, and give "
    "each "
    "a 'block::grid jobs() const'";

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
