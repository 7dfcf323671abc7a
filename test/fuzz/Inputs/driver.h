/* Reads a program's memory from standard input, runs it, and writes it out.
   Compiled alone for a CPU; included, after `run`, in a GPU program. */
#include <stdio.h>

enum { capacity = 1 << 22 };

#if defined(__CUDA__) || defined(__HIP__)
#ifdef __HIP__
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif

int main() {
  static char input[capacity];
  size_t size = fread(input, 1, capacity, stdin);
  char *memory;
  (void)GPU(MallocManaged)(&memory, size);
  __builtin_memcpy(memory, input, size);
#ifdef IMAGE
  Image image = make_image(memory, IMAGE);
  run<<<1, LANES>>>(memory, image.texture, image.surface);
#else
  run<<<1, LANES>>>(memory);
#endif
  (void)GPU(DeviceSynchronize)();
  return fwrite(memory, 1, size, stdout) != size;
}
#else
void run(char *);

int main(void) {
  static _Alignas(256) char memory[capacity];
  size_t size = fread(memory, 1, capacity, stdin);
  run(memory);
  return fwrite(memory, 1, size, stdout) != size;
}
#endif
