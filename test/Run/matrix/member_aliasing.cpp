// A pointer to an element reaches a matrix that is a member of a structure.
// RUN: %clangxx -O2 %s -o %t && %t
typedef float matrix __attribute__((matrix_type(2, 2)));
struct Holder {
  matrix m;
};

[[gnu::noinline]] float written(Holder &h, const matrix &m, float *first) {
  *first = 1;
  h.m = m + m;
  return *first;
}

int main() {
  Holder h;
  Holder *volatile hidden = &h;
  return written(h, matrix() + 2.0f, reinterpret_cast<float *>(&hidden->m)) !=
         4;
}
