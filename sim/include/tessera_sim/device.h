//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Thread indices, synchronisation, shuffles, votes and atomics. CUDA's and
/// HIP's spellings work in both languages.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_DEVICE_H
#define TESSERA_SIM_INCLUDE_DEVICE_H

// Outside the simulator these headers only compile, for the default wave size.
#if defined(__TESSERA_SIM_WAVE_SIZE__)
constexpr int warpSize = __TESSERA_SIM_WAVE_SIZE__;
#elif defined(__GFX6__) || defined(__GFX7__) || defined(__GFX8__) ||           \
    defined(__GFX9__)
constexpr int warpSize = 64;
#else
constexpr int warpSize = 32;
#endif

#define TESSERA_SIM_INDEX(name, X, Y, Z)                                       \
  struct __##name##_t {                                                        \
    __declspec(property(get = get_x)) unsigned x;                              \
    __declspec(property(get = get_y)) unsigned y;                              \
    __declspec(property(get = get_z)) unsigned z;                              \
    static TESSERA_SIM_DEVICE unsigned get_x() { return X; }                   \
    static TESSERA_SIM_DEVICE unsigned get_y() { return Y; }                   \
    static TESSERA_SIM_DEVICE unsigned get_z() { return Z; }                   \
    TESSERA_SIM_DEVICE operator uint3() const { return {X, Y, Z}; }            \
    TESSERA_SIM_DEVICE operator dim3() const { return {X, Y, Z}; }             \
  };                                                                           \
  static constexpr __##name##_t name {}
#define TESSERA_SIM_REGISTERS(name, prefix)                                    \
  TESSERA_SIM_INDEX(name, unsigned(prefix##x()), unsigned(prefix##y()),        \
                    unsigned(prefix##z()))

#ifdef __HIP__

TESSERA_SIM_REGISTERS(threadIdx, __builtin_amdgcn_workitem_id_);
TESSERA_SIM_REGISTERS(blockIdx, __builtin_amdgcn_workgroup_id_);
TESSERA_SIM_REGISTERS(blockDim, __builtin_amdgcn_workgroup_size_);
TESSERA_SIM_INDEX(gridDim, __builtin_amdgcn_grid_size_x() / blockDim.x,
                  __builtin_amdgcn_grid_size_y() / blockDim.y,
                  __builtin_amdgcn_grid_size_z() / blockDim.z);

extern "C" __device__ int __tessera_sim_shuffle(int value, unsigned lane);

TESSERA_SIM_DEVICE unsigned __lane_id() {
  return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
}
TESSERA_SIM_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
TESSERA_SIM_DEVICE void __syncwarp(uint64_t = ~0ULL) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
TESSERA_SIM_DEVICE unsigned long long __ballot_sync(uint64_t, int predicate) {
  return __builtin_amdgcn_ballot_w64(predicate);
}
TESSERA_SIM_DEVICE auto __activemask() { return __ballot_sync(0, 1); }

#else

TESSERA_SIM_REGISTERS(threadIdx, __nvvm_read_ptx_sreg_tid_);
TESSERA_SIM_REGISTERS(blockIdx, __nvvm_read_ptx_sreg_ctaid_);
TESSERA_SIM_REGISTERS(blockDim, __nvvm_read_ptx_sreg_ntid_);
TESSERA_SIM_REGISTERS(gridDim, __nvvm_read_ptx_sreg_nctaid_);

TESSERA_SIM_DEVICE unsigned __lane_id() {
  return __nvvm_read_ptx_sreg_laneid();
}
TESSERA_SIM_DEVICE void __syncwarp(uint64_t mask = ~0U) {
  __nvvm_bar_warp_sync(mask);
}
TESSERA_SIM_DEVICE unsigned __ballot_sync(uint64_t mask, int predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate);
}
TESSERA_SIM_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
TESSERA_SIM_DEVICE size_t __cvta_generic_to_shared(const void *p) {
  return size_t((const __attribute__((address_space(3))) void *)p);
}

#endif
#undef TESSERA_SIM_REGISTERS
#undef TESSERA_SIM_INDEX

TESSERA_SIM_DEVICE void __threadfence() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
TESSERA_SIM_DEVICE void __threadfence_block() { __threadfence(); }
TESSERA_SIM_DEVICE void __threadfence_system() { __threadfence(); }
TESSERA_SIM_DEVICE long long clock64() { return __builtin_readcyclecounter(); }
TESSERA_SIM_DEVICE void __trap() { __builtin_trap(); }
template <class T> TESSERA_SIM_DEVICE T __ldg(const T *p) { return *p; }

TESSERA_SIM_DEVICE int __any_sync(uint64_t mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
TESSERA_SIM_DEVICE int __all_sync(uint64_t mask, int predicate) {
  return !__any_sync(mask, !predicate);
}
TESSERA_SIM_DEVICE auto __ballot(int p) {
  return __ballot_sync(__activemask(), p);
}
TESSERA_SIM_DEVICE int __any(int p) { return __any_sync(__activemask(), p); }
TESSERA_SIM_DEVICE int __all(int p) { return __all_sync(__activemask(), p); }

namespace tessera_sim {

/// Reads \p value from lane \p from, unless that lies beyond this lane's
/// segment of \p width lanes.
template <class T>
TESSERA_SIM_DEVICE T shuffle(uint64_t mask, T value, unsigned from, int width) {
  if (from > (__lane_id() | (width - 1)))
    from = __lane_id();
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words)
#ifdef __HIP__
    word = __tessera_sim_shuffle(word, from);
#else
    word = __nvvm_shfl_sync_idx_i32(mask, word, from, 31);
#endif
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

template <class T> using same = enable_if_t<true, T>;

/// Replaces *p by f(*p), and returns what it was.
template <class T, class F> TESSERA_SIM_DEVICE T update(T *p, F f) {
  T old = *p;
  for (T next = f(old); !__atomic_compare_exchange(
           p, &old, &next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
    next = f(old);
  return old;
}

} // namespace tessera_sim

#define TESSERA_SIM_SHUFFLE(name, from)                                        \
  template <class T>                                                           \
  TESSERA_SIM_DEVICE T name##_sync(uint64_t mask, T value, unsigned n,         \
                                   int width = warpSize) {                     \
    unsigned lane = __lane_id();                                               \
    return tessera_sim::shuffle(mask, value, from, width);                     \
  }                                                                            \
  template <class T>                                                           \
  TESSERA_SIM_DEVICE T name(T value, unsigned n, int width = warpSize) {       \
    return name##_sync(__activemask(), value, n, width);                       \
  }
TESSERA_SIM_SHUFFLE(__shfl, lane - lane % width + n % width)
TESSERA_SIM_SHUFFLE(__shfl_up, n > lane % width ? lane : lane - n)
TESSERA_SIM_SHUFFLE(__shfl_down, lane + n)
TESSERA_SIM_SHUFFLE(__shfl_xor, lane ^ n)
#undef TESSERA_SIM_SHUFFLE

#define TESSERA_SIM_ATOMIC(name, result)                                       \
  template <class T> TESSERA_SIM_DEVICE T name(T *p, tessera_sim::same<T> x) { \
    return result;                                                             \
  }                                                                            \
  template <class T>                                                           \
  TESSERA_SIM_DEVICE T name##_block(T *p, tessera_sim::same<T> x) {            \
    return name(p, x);                                                         \
  }                                                                            \
  template <class T>                                                           \
  TESSERA_SIM_DEVICE T name##_system(T *p, tessera_sim::same<T> x) {           \
    return name(p, x);                                                         \
  }
#define TESSERA_SIM_FETCH(name, op)                                            \
  TESSERA_SIM_ATOMIC(name, __atomic_fetch_##op(p, x, __ATOMIC_RELAXED))
#define TESSERA_SIM_UPDATE(name, next)                                         \
  TESSERA_SIM_ATOMIC(name,                                                     \
                     tessera_sim::update(p, [x](T old) -> T { return next; }))
TESSERA_SIM_FETCH(atomicAdd, add)
TESSERA_SIM_FETCH(atomicSub, sub)
TESSERA_SIM_FETCH(atomicMin, min)
TESSERA_SIM_FETCH(atomicMax, max)
TESSERA_SIM_FETCH(atomicAnd, and)
TESSERA_SIM_FETCH(atomicOr, or)
TESSERA_SIM_FETCH(atomicXor, xor)
TESSERA_SIM_UPDATE(atomicExch, x)
TESSERA_SIM_UPDATE(atomicInc, old >= x ? 0 : old + 1)
TESSERA_SIM_UPDATE(atomicDec, old == 0 || old > x ? x : old - 1)
#undef TESSERA_SIM_UPDATE
#undef TESSERA_SIM_FETCH
#undef TESSERA_SIM_ATOMIC

template <class T>
TESSERA_SIM_DEVICE T atomicCAS(T *p, tessera_sim::same<T> expected,
                               tessera_sim::same<T> desired) {
  __atomic_compare_exchange(p, &expected, &desired, false, __ATOMIC_RELAXED,
                            __ATOMIC_RELAXED);
  return expected;
}

TESSERA_SIM_DEVICE int __syncthreads_count(int predicate) {
  static __shared__ int count;
  __syncthreads();
  count = 0;
  __syncthreads();
  atomicAdd(&count, predicate != 0);
  __syncthreads();
  return count;
}
TESSERA_SIM_DEVICE int __syncthreads_or(int predicate) {
  return __syncthreads_count(predicate) != 0;
}
TESSERA_SIM_DEVICE int __syncthreads_and(int predicate) {
  return !__syncthreads_or(!predicate);
}

#endif // TESSERA_SIM_INCLUDE_DEVICE_H
