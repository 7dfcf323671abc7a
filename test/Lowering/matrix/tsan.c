// ThreadSanitizer overlooks accesses wider than 16 bytes, and masked ones.
// RUN: %clang -O2 --target=x86_64-linux-gnu -march=x86-64-v4 -fsanitize=thread -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{llvm.masked|(load|store) <(8|16) x}}'
// CHECK: call void @__tsan_{{(unaligned_)?}}write16
typedef float M __attribute__((matrix_type(7, 7)));
void work(M *total, M *a, M *b) { *total += *a * *b; }
