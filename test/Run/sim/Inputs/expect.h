// Checks on the host and on the device.

#define EXPECT(...)                                                            \
  do {                                                                         \
    if (!(__VA_ARGS__)) {                                                      \
      printf("line %d: expected %s\n", __LINE__, #__VA_ARGS__);                \
      abort();                                                                 \
    }                                                                          \
  } while (0)

template <class T> T *managed(size_t count) {
  T *p;
  EXPECT(cudaMallocManaged(&p, count * sizeof(T)) == cudaSuccess);
  return p;
}
