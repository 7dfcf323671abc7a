int main() {
  typedef double d22 __attribute__((matrix_type(2, 2)));
  f22 x = all(1);
  float results[] = {plain(x)[0][1],
                     generic(x)[1][0],
                     float(generic(d22(x))[1][1]),
                     fixed<int>()[0][0],
                     by_default()[0][0],
                     member<f22>().value[0][0],
                     lambda(x)[0][0],
                     instantiated(x)[0][0],
                     __builtin_matrix_multiply_add(x, x, x)[0][0],
                     tile(3.0f),
                     tile(3.0),
                     instantiated_tile()};
  for (float result : results)
    if (result != 3)
      return 1;
}
