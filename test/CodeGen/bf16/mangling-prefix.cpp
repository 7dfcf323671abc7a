// Respelling works where symbols have a prefix, and leaves labels alone.
// DEFINE: %{flags} = -S -o - %s -fplugin-arg-tessera-bf16-mangling
// DEFINE: %{check} = FileCheck %s --implicit-check-not=tessera.bf16
// RUN: %clangxx --target=arm64-apple-macos14 %{flags}=DF16b | %{check} -DTYPE=DF16b
// RUN: %clangxx --target=x86_64-apple-macos14 %{flags}=u6__bf16 | %{check} -DTYPE=u6__bf16
// RUN: %clangxx --target=i686-w64-mingw32 -msse2 %{flags}=u6__bf16 | %{check} -DTYPE=u6__bf16

// CHECK: {{^}}__Z5plain[[TYPE]]:
void plain(__bf16) {}

// CHECK: {{^}}_Z3oneDF16b:
void one() asm("_Z3oneDF16b");
void one() {}
// CHECK: {{^}}_Z3twou6__bf16:
void two() asm("_Z3twou6__bf16");
void two() {}
