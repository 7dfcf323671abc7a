// Each kind of code that a precompiled header or a module can carry.
typedef float f22 __attribute__((matrix_type(2, 2)));

inline f22 all(float value) { return static_cast<f22>(f22() + value); }
inline f22 plain(f22 x) { return __builtin_matrix_multiply_add(x, x, x); }
template <class M> M generic(M x) {
  return __builtin_matrix_multiply_add(x, x, x);
}
// Only the user of the library instantiates this call, which depends on nothing.
template <class> f22 fixed() {
  return __builtin_matrix_multiply_add(all(1), all(1), all(1));
}
inline f22 by_default(f22 x = __builtin_matrix_multiply_add(all(1), all(1),
                                                            all(1))) {
  return x;
}
template <class M> struct member {
  M one = all(1), value = __builtin_matrix_multiply_add(one, one, one);
};
inline auto lambda = [](auto x) {
  return __builtin_matrix_multiply_add(x, x, x);
};
inline f22 instantiated(f22 x) { return generic(x); }

template <class T> float tile(T value) {
  using namespace tessera::wmma;
  fragment<accumulator, 16, 16, 16, T> f;
  fill_fragment(f, value);
  return f.x[f.num_elements - 1];
}
inline float instantiated_tile() { return tile(3.0f); }
