// Large temporaries come from the pool, never from the C library, and not at all where the
// function or the platform forbids it.
// DEFINE: %{compile} = %clang --target=x86_64-linux-gnu -S -emit-llvm %s -o -
// RUN: %{compile} -O0 | FileCheck %s --implicit-check-not='{{@(aligned_alloc|malloc|free)}}'
// RUN: %{compile} -O2 | FileCheck %s --implicit-check-not='{{@(aligned_alloc|malloc|free)}}'
// RUN: %{compile} -O2 -ffreestanding | not grep __tessera_pool
typedef float M __attribute__((matrix_type(256, 256)));

// CHECK-LABEL: define {{.*}}@apart
// CHECK-NOT: call {{.*}}@__tessera_pool
void apart(M *restrict c, const M *restrict a) [[clang::nonblocking]] {
  *c = __builtin_matrix_transpose(*a) * __builtin_matrix_transpose(*a);
}

// CHECK-LABEL: define {{.*}}@in_time
// CHECK-NOT: call {{.*}}@__tessera_pool
void in_time(M *a) [[clang::nonblocking]] {
  *a = __builtin_matrix_transpose(*a);
}

// CHECK-LABEL: define {{.*}}@in_place
// CHECK: call {{.*}}@__tessera_pool_acquire
void in_place(M *a) { *a = __builtin_matrix_transpose(*a); }
