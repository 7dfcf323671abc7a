//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for cooperative groups: HIP's, and CUDA's where there is no
/// toolkit.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_GROUPS_H
#define TESSERA_SIM_INCLUDE_GROUPS_H

extern "C" __device__ unsigned *__tessera_sim_workspace();

namespace cooperative_groups {

namespace detail {

#ifdef __HIP__
using lane_mask = unsigned long long;
#else
using lane_mask = unsigned;
#endif

TESSERA_SIM_DEVICE unsigned volume(dim3 size) {
  return size.x * size.y * size.z;
}
TESSERA_SIM_DEVICE unsigned flatten(dim3 index, dim3 size) {
  return (index.z * size.y + index.y) * size.x + index.x;
}
TESSERA_SIM_DEVICE unsigned thread() { return flatten(threadIdx, blockDim); }
TESSERA_SIM_DEVICE unsigned lane() { return thread() % warpSize; }

} // namespace detail

// clang-format off
#define TS_IS(declaration, ...) static TESSERA_SIM_DEVICE declaration { return __VA_ARGS__; }
#define TS_OWN(declaration, ...) TESSERA_SIM_DEVICE declaration const { return __VA_ARGS__; }

struct thread_block {
  TS_IS(void sync(), __syncthreads())
  TS_IS(unsigned thread_rank(), detail::thread())
  TS_IS(unsigned size(), detail::volume(blockDim))
  TS_IS(unsigned num_threads(), size())
  TS_IS(dim3 group_index(), blockIdx)
  TS_IS(dim3 thread_index(), threadIdx)
  TS_IS(dim3 group_dim(), blockDim)
  TS_IS(dim3 dim_threads(), blockDim)
};
TS_IS(thread_block this_thread_block(), {})

/// Some lanes of one wave.
class coalesced_group {
public:
  TESSERA_SIM_DEVICE explicit coalesced_group(detail::lane_mask lanes, unsigned rank = 0, unsigned groups = 1)
      : lanes(lanes), rank(rank), groups(groups) {}

  TS_OWN(void sync(), __syncwarp(lanes))
  TS_OWN(unsigned size(), __builtin_popcountg(lanes))
  TS_OWN(unsigned num_threads(), size())
  TS_OWN(unsigned thread_rank(), __builtin_popcountg(lanes & ((1ULL << detail::lane()) - 1)))
  TS_OWN(unsigned meta_group_rank(), rank)
  TS_OWN(unsigned meta_group_size(), groups)
  TS_OWN(int any(int p), ballot(p) != 0)
  TS_OWN(int all(int p), ballot(!p) == 0)
  template <class T> TS_OWN(T shfl_up(T x, unsigned n), shfl(x, thread_rank() - (n > thread_rank() ? 0 : n)))
  template <class T> TS_OWN(T shfl_down(T x, unsigned n), shfl(x, thread_rank() + (n < size() - thread_rank() ? n : 0)))
  template <class T> TS_OWN(T shfl_xor(T x, unsigned n), shfl(x, thread_rank() ^ n))
  // clang-format on

  template <class T>
  TESSERA_SIM_DEVICE T shfl(T x, unsigned from) const {
    int words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &x, sizeof x);
    for (int &word : words)
      word = __shfl_sync(lanes, word, lane_of(from % size()));
    __builtin_memcpy((void *)&x, words, sizeof x);
    return x;
  }

  /// A bit for each rank.
  TESSERA_SIM_DEVICE detail::lane_mask ballot(int p) const {
    detail::lane_mask by_lane = __ballot_sync(lanes, p), by_rank = 0;
    for (unsigned i = 0; i < size(); ++i)
      by_rank |= (by_lane >> lane_of(i) & 1) << i;
    return by_rank;
  }

private:
  TESSERA_SIM_DEVICE int lane_of(unsigned member) const {
    detail::lane_mask rest = lanes;
    while (member--)
      rest &= rest - 1;
    return __builtin_ctzg(rest);
  }

  detail::lane_mask lanes;
  unsigned rank, groups;
};

template <unsigned Size, class Parent = void>
struct thread_block_tile : coalesced_group {
  static_assert(Size && Size <= warpSize && !(Size & (Size - 1)),
                "a tile must be a power of two, and at most a wave");
  template <class Group>
  TESSERA_SIM_DEVICE explicit thread_block_tile(const Group &parent)
      : coalesced_group(~0ULL >> (64 - Size) << detail::lane() / Size * Size,
                        parent.thread_rank() / Size,
                        (parent.size() + Size - 1) / Size) {}
  template <class Other>
  TESSERA_SIM_DEVICE
  thread_block_tile(const thread_block_tile<Size, Other> &same)
      : coalesced_group(same) {}

  static __host__ __device__ constexpr unsigned size() { return Size; }
  static __host__ __device__ constexpr unsigned num_threads() { return Size; }
};

template <unsigned Size, class Parent>
TESSERA_SIM_DEVICE thread_block_tile<Size, Parent>
tiled_partition(const Parent &parent) {
  // A parent of the same size must not be taken for a tile to copy.
  struct {
    const Parent &p;
    TESSERA_SIM_DEVICE unsigned thread_rank() const { return p.thread_rank(); }
    TESSERA_SIM_DEVICE unsigned size() const { return p.size(); }
  } whole{parent};
  return thread_block_tile<Size, Parent>(whole);
}

// clang-format off
TS_IS(coalesced_group coalesced_threads(), coalesced_group(__activemask()))
TS_IS(thread_block_tile<1> this_thread(), tiled_partition<1>(this_thread_block()))

struct grid_group {
  TS_IS(bool is_valid(), __tessera_sim_workspace())
  TS_IS(unsigned long long block_rank(), detail::flatten(blockIdx, gridDim))
  TS_IS(unsigned long long num_blocks(), detail::volume(gridDim))
  TS_IS(unsigned long long thread_rank(), block_rank() * thread_block::size() + detail::thread())
  TS_IS(unsigned long long size(), num_blocks() * thread_block::size())
  TS_IS(unsigned long long num_threads(), size())
  TS_IS(dim3 block_index(), blockIdx)
  TS_IS(dim3 dim_blocks(), gridDim)
  TS_IS(dim3 group_dim(), gridDim)

  static TESSERA_SIM_DEVICE void sync() {
    if (!is_valid())
      __tessera_sim_assert("a grid that synchronises has a cooperative launch");
    __syncthreads();
    if (detail::thread() == 0) {
      unsigned *arrivals = __tessera_sim_workspace();
      unsigned round = __atomic_fetch_add(arrivals, 1, __ATOMIC_ACQ_REL) / num_blocks();
      while (__atomic_load_n(arrivals, __ATOMIC_ACQUIRE) / num_blocks() == round) {
      }
    }
    __syncthreads();
  }
};
TS_IS(grid_group this_grid(), {})

#if !defined(__HIP__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900)
struct cluster_group {
  struct arrival_token {};
  TS_IS(arrival_token barrier_arrive(), __cluster_barrier_arrive(), arrival_token())
  TS_IS(void barrier_wait(arrival_token && = {}), __cluster_barrier_wait())
  TS_IS(void sync(), barrier_wait(barrier_arrive()))
  TS_IS(unsigned block_rank(), __clusterRelativeBlockRank())
  TS_IS(unsigned num_blocks(), __clusterSizeInBlocks())
  TS_IS(unsigned thread_rank(), block_rank() * thread_block::size() + detail::thread())
  TS_IS(unsigned size(), num_blocks() * thread_block::size())
  TS_IS(unsigned num_threads(), size())
  TS_IS(dim3 block_index(), __clusterRelativeBlockIdx())
  TS_IS(dim3 dim_blocks(), __clusterDim())
  TS_IS(unsigned query_shared_rank(const void *p), __cluster_query_shared_rank(p))
  template <class T> TS_IS(T *map_shared_rank(T *p, int rank), (T *)__cluster_map_shared_rank(p, rank))
};
TS_IS(cluster_group this_cluster(), {})
#endif

template <class Group> TS_IS(void sync(const Group &g), g.sync())
template <class Group> TS_IS(void synchronize(const Group &g), g.sync())
template <class Group> TS_IS(auto thread_rank(const Group &g), g.thread_rank())
template <class Group> TS_IS(auto group_size(const Group &g), g.size())

#define TS_OPERATOR(name, ...) template <class T> struct name { TS_OWN(T operator()(T a, T b), __VA_ARGS__) };
TS_OPERATOR(plus, a + b) TS_OPERATOR(less, b < a ? b : a) TS_OPERATOR(greater, a < b ? b : a)
TS_OPERATOR(bit_and, a & b) TS_OPERATOR(bit_or, a | b) TS_OPERATOR(bit_xor, a ^ b)
#undef TS_OPERATOR
#undef TS_OWN
#undef TS_IS
    // clang-format on

    template <class T, class F = plus<T>>
    TESSERA_SIM_DEVICE T
    inclusive_scan(const coalesced_group &g, T x, F f = {}) {
  for (unsigned step = 1; step < g.size(); step *= 2)
    if (T before = g.shfl_up(x, step); g.thread_rank() >= step)
      x = f(before, x);
  return x;
}

template <class T, class F = plus<T>>
TESSERA_SIM_DEVICE T exclusive_scan(const coalesced_group &g, T x, F f = {}) {
  T before = g.shfl_up(inclusive_scan(g, x, f), 1);
  return g.thread_rank() ? before : T();
}

template <class T, class F>
TESSERA_SIM_DEVICE T reduce(const coalesced_group &g, T x, F f) {
  return g.shfl(inclusive_scan(g, x, f), g.size() - 1);
}

/// Copies at once, so only the barrier of wait() is checked.
template <class Group>
TESSERA_SIM_DEVICE void memcpy_async(const Group &g, void *to, const void *from,
                                     size_t bytes) {
  for (size_t i = g.thread_rank(); i < bytes; i += g.size())
    __builtin_memcpy((char *)to + i, (const char *)from + i, 1);
}
template <class Group> TESSERA_SIM_DEVICE void wait(const Group &g) {
  g.sync();
}
template <unsigned Pending, class Group>
TESSERA_SIM_DEVICE void wait_prior(const Group &g) {
  g.sync();
}

} // namespace cooperative_groups

#endif // TESSERA_SIM_INCLUDE_GROUPS_H
