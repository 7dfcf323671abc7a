// Loops over the software conversions vectorise.
// DEFINE: %{compile} = clang++ -I%build/include -nostdinc++ -O2 -S -o /dev/null %s \
// DEFINE:   -Rpass=loop-vectorize -Xclang -verify
// RUN: %{compile} --target=x86_64-linux-gnu -mavx2
// RUN: %{compile} --target=aarch64-linux-gnu

#include <tessera/formats.h>

template <class To, class From> void convert(To *to, const From *from, int n) {
  for (int i = 0; i < n; ++i) // expected-remark 16 {{vectorized loop}}
    to[i] = To(from[i]);
}

#define BOTH_WAYS(Format)                                                      \
  template void convert(tessera::Format *, const float *, int);                \
  template void convert(float *, const tessera::Format *, int);
BOTH_WAYS(e4m3)
BOTH_WAYS(e5m2)
BOTH_WAYS(e4m3fnuz)
BOTH_WAYS(e5m2fnuz)
BOTH_WAYS(e2m1)
BOTH_WAYS(e8m0)
BOTH_WAYS(s4)
BOTH_WAYS(u4)
