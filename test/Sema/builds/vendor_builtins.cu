// RUN: %cuda_device --offload-arch=sm_80 -O2 -S -o %t.ptx %s
// RUN: %cuda_device --offload-arch=sm_75 -fsyntax-only -Xclang -verify=sure %s
// RUN: %cuda_device --offload-arch=sm_75 -DMAYBE -O2 -S -o %t.ptx -Xclang -verify=maybe %s

__attribute__((device)) void load(double *to, const double *from, bool wanted) {
#ifdef MAYBE
  if (wanted)
    __dmma_m8n8k4_ld_a(to, from, 8, 0); // maybe-error {{needs sm_80 or later, but the target is sm_75; <tessera/wmma.h>}}
#else
  __dmma_m8n8k4_ld_a(to, from, 8, 0); // sure-error {{'__dmma_m8n8k4_ld_a' needs sm_80 or later, but the target is sm_75; <tessera/wmma.h>}}
#endif
}
