// REQUIRES: openmp
// DEFINE: %{cxx} = clang++ %config -fopenmp -Wno-openmp-mapping -Wl,-rpath,$(llvm-config --libdir) %s -o %t
// RUN: %{cxx} -O0 && %t
// RUN: %{cxx} -O2 && %t

typedef float matrix __attribute__((matrix_type(12, 12)));

struct Sum {
  matrix value = matrix();
};
static const matrix one = matrix() + 1.0f;

// A call inside a clause's code.
#pragma omp declare reduction(                                                 \
        scaled:Sum : omp_out.value = __builtin_matrix_multiply_add(            \
                omp_in.value, omp_in.value, omp_out.value))                    \
    initializer(omp_priv = Sum())

template <class M> int wrong_in_regions(M x) {
  M results[8];
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 6; ++i)
    results[i] = __builtin_matrix_multiply_add(x, x, x);
#pragma omp parallel num_threads(                                              \
        int(__builtin_matrix_multiply_add(x, x, x)[0][0]) - 11)
#pragma omp single
  {
#pragma omp task firstprivate(x) shared(results)
    results[6] = __builtin_matrix_multiply_add(x, x, x);
  }
#pragma omp target map(tofrom : results)
  results[7] = __builtin_matrix_multiply_add(x, x, x);

  int wrong = 0;
#pragma omp simd reduction(+ : wrong)
  for (int i = 0; i < int(__builtin_matrix_multiply_add(x, x, x)[0][0]) - 5;
       ++i)
    wrong += results[i][i][11] != 13;
  return wrong;
}

int main() {
  Sum sum;
#pragma omp parallel num_threads(1) reduction(scaled : sum)
  sum.value = one;
  return wrong_in_regions(one) || sum.value[3][4] != 12;
}
