// Checks on the host and on the device.

inline void give_up() { exit(1); }
__device__ inline void give_up() { __builtin_trap(); }

#define EXPECT(...)                                                            \
  do {                                                                         \
    if (!(__VA_ARGS__)) {                                                      \
      printf("line %d: expected %s\n", __LINE__, #__VA_ARGS__);                \
      give_up();                                                               \
    }                                                                          \
  } while (0)

template <class T> T *managed(size_t count) {
  T *p;
  EXPECT(cudaMallocManaged(&p, count * sizeof(T)) == cudaSuccess);
  return p;
}
