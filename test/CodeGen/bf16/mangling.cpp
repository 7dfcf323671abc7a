// Clang itself is the reference: respelled for one target, every name must be
// what Clang gives it on the other.
// DEFINE: %{flags} = -std=c++23 -fenable-matrix -g -S -emit-llvm -o - %s
// DEFINE: %{names} = sed 's/\\01//g' | grep -oE '[@$]"?_Z[^ (,]*|linkageName: "[^"]*|x i8. c"[^"]*' | tr -d '"' | sort -u
// RUN: clang++ --target=aarch64-linux-gnu %{flags} | %{names} > %t.arm
// RUN: clang++ --target=x86_64-linux-gnu %{flags} | %{names} > %t.x86
// RUN: %clangxx --target=x86_64-linux-gnu -fplugin-arg-tessera-bf16-mangling=u6__bf16 %{flags} | %{names} | diff - %t.arm
// RUN: %clangxx --target=aarch64-linux-gnu -fplugin-arg-tessera-bf16-mangling=DF16b %{flags} | %{names} | diff - %t.x86
// RUN: FileCheck %s < %t.arm

// CHECK-DAG: @_Z5plainu6__bf16Pu6__bf16S_{{$}}
void plain(__bf16, __bf16 *, __bf16 *) {}

// Identifiers that contain a spelling, or make one with their neighbours.
// CHECK-DAG: @_ZN5DF16b8u6__bf16Eu6__bf16{{$}}
namespace DF16b {
void u6__bf16(__bf16) {}
} // namespace DF16b
struct PDF16 {};
namespace PDF {
void binomial_density(PDF16, bool, __bf16) {}
} // namespace PDF
extern "C" void c_DF16b_u6__bf16(__bf16) {}

// A label is the user's own choice.
// CHECK-DAG: @_Z5labelDF16b{{$}}
void labelledStandard(__bf16) asm("_Z5labelDF16b");
void labelledArm(__bf16) asm("_Z5labelu6__bf16");

struct Base {
  virtual ~Base() = default;
  virtual void take(__bf16) {}
};
// CHECK-DAG: c3BoxIu6__bf16E\00
template <class T> struct Box : virtual Base {
  Box() {
    static T *Local = new T;
    [](auto, T) {}(1, *Local);
  }
  void take(__bf16) override {}
  template <class U> operator U() { return {}; }
  static inline thread_local T *PerThread = new T;
};
template <class T> struct Derived : Box<T> {};

// What LLVM's demangler cannot print.
template <class T> using Matrix = T __attribute__((matrix_type(2, 2)));
template <class T> using Vector = T __attribute__((ext_vector_type(3)));
struct Pair {
  __bf16 First;
  _Float16 Second;
};
template <auto... Values> void literals(__bf16) {}
template <class T>
  requires requires(T X) { X + __bf16(1); }
auto constrained(T X, Matrix<T> *, Vector<T> *) -> decltype(X * __bf16(2)) {
  return X;
}
template <class T> T Variable = 1;

__bf16 uses() {
  labelledStandard(0), labelledArm(0);
  literals<__bf16(-1.75), 1.5f16, Pair{3, 4}, &plain, nullptr>(0);
  Derived<__bf16> Object;
  __bf16 Converted = Object;
  return constrained<__bf16>(Converted, nullptr, nullptr) + *Object.PerThread +
         Variable<__bf16>;
}
