// Code that uses nothing of Tessera compiles to the same object.
// DEFINE: %{flags} =
// DEFINE: %{same} = clang++ %{flags} %s -o %t.stock \
// DEFINE:   && clang++ --config=%build/tessera.cfg %{flags} %s -o %t.tessera && cmp %t.stock %t.tessera
// REDEFINE: %{flags} = -c -O0 -g
// RUN: %{same}
// REDEFINE: %{flags} = -c -O3 -ffast-math
// RUN: %{same}
// REDEFINE: %{flags} = -c -O2 -flto=thin
// RUN: %{same}
// REDEFINE: %{flags} = -c -O2 --target=aarch64-linux-gnu
// RUN: %{same}
// Even stock Clang writes type information to PTX in a varying order.
// REDEFINE: %{flags} = -S -O2 --target=nvptx64 -march=sm_80 -fno-exceptions -fno-rtti
// RUN: %{same}
// REDEFINE: %{flags} = -c -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -fno-exceptions
// RUN: %{same}

// Long vectors and halves look a little like Tessera's business, but are not.
typedef float wide __attribute__((vector_size(512)));

template <class T> struct Sum {
  T total = 1;
  virtual void add(const T *values, int count) {
    for (int i = 0; i < count; ++i)
      total += [&] { return values[i] * values[i]; }();
  }
};
template struct Sum<int>;
template struct Sum<_Float16>;

void blend(wide *out, const wide *a, const wide *b) { *out += *a * *b; }
