// RUN: not %clang -fsyntax-only -fplugin-arg-tessera-speed=11 %s 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: unknown Tessera option 'speed'; the options are 'bf16=portable|native', 'bf16-mangling=host|DF16b|u6__bf16', 'nvptx=mma|wmma', 'cpu-unit=vector|matrix'

// RUN: not %clang -fsyntax-only -fplugin-arg-tessera-bf16=fast %s 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: error: invalid value 'fast' for a Tessera option; use 'bf16=portable|native'

// RUN: %clang -S -emit-llvm -o - -fplugin-arg-tessera-bf16=native %s | FileCheck %s --check-prefix=IR
// IR: "tessera-bf16"="native"
void f(void) {}
