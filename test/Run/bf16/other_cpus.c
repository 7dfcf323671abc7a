// Copies keep their bits on other CPUs without bf16 registers, and need no
// library.
// REQUIRES: qemu
// DEFINE: %{target} =
// DEFINE: %{qemu} =
// DEFINE: %{run} = for flags in -O0 -O2 '-O2 -flto'; do %clang %{target} $flags %s -o %t \
// DEFINE:   -nostdlib -static -fuse-ld=lld && %{qemu} %t || exit 1; done
// REDEFINE: %{target} = --target=riscv64-linux-gnu -march=rv64gc
// REDEFINE: %{qemu} = qemu-riscv64
// RUN: %{run}
// REDEFINE: %{target} = --target=armv7a-linux-gnueabihf -mfpu=neon -fno-unwind-tables
// REDEFINE: %{qemu} = qemu-arm
// RUN: %{run}

static volatile unsigned short Patterns[] = {0x0001, 0x7f81, 0xffa5, 0x7c01};

__attribute__((weak)) __bf16 rotate(int Turns, __bf16 A, __bf16 B, __bf16 C) {
  while (Turns--) {
    __bf16 First = A;
    A = B, B = C, C = First;
  }
  return A;
}

static void leave(long Status) {
#ifdef __riscv
  __asm__ volatile("mv a0, %0; li a7, 93; ecall" : : "r"(Status));
#else
  __asm__ volatile("mov r0, %0; mov r7, #1; svc 0" : : "r"(Status));
#endif
}

void _start(void) {
  volatile __bf16 *Values = (volatile __bf16 *)Patterns;
  int Wrong = 0;
  for (int I = 0; I < 3; ++I) {
    __bf16 Got = rotate(I, Values[0], Values[1], I ? Values[2] : Values[3]);
    Wrong += __builtin_bit_cast(unsigned short, Got) != Patterns[I];
  }
  leave(Wrong);
}
