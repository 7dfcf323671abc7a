// A C program links against libgcc alone, in each mode.
// RUN: %clang -O0 %s -o %t && %t
// RUN: %clang -O2 -flto -fuse-ld=lld %s -o %t && %t
// RUN: %clang -O0 -fplugin-arg-tessera-bf16=native -DNATIVE %s -o %t && %t
// RUN: %clang -O2 -fplugin-arg-tessera-bf16=native -DNATIVE -flto=thin -fuse-ld=lld %s -o %t && %t
// RUN: %clang -O2 -ffast-math -DFAST %s -o %t && %t

volatile float Float = 2.5f;
volatile double Double = 0.75;
volatile long double Long = 4;
volatile _Float16 Half = 8;
volatile __bf16 Big = 256, One = 1;

int main(void) {
  __bf16 A = Float, B = Double, C = Long, D = Half;
  Half = A;
  if ((float)A + (float)B + (float)C + (float)D + (float)Half != 17.75f)
    return 1;
  __bf16 Lost = Big + One - Big;
#if defined(NATIVE) && defined(__x86_64__)
  return Lost != 1; // Clang's excess precision.
#elif defined(NATIVE) || defined(FAST)
  return Lost != 0 && Lost != 1;
#else
  return Lost != 0;
#endif
}
