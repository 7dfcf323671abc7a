// Where tcgen05 puts each element, against CuTe's tables and the PTX ISA's words.
// REQUIRES: clang-20+
// RUN: tessera-sim --arch=sm_100a %s -- %S/Inputs/tcgen05.txt
// RUN: %if ptxas %{ %to_ptx --offload-arch=sm_100a %s && ptxas -arch=sm_100a %t.ptx -o %t.cubin %}

#include "../sim/Inputs/expect.h"
#include "Inputs/blackwell.h"
#include "Inputs/table.h"

using Image = unsigned[128][64];

// Runs `body` on 64 columns, which start and end as `image`.
template <class Body> __global__ void on_image(Image &image, Body body) {
  __shared__ unsigned slot;
  __shared__ Barrier done;
  alignas(1024) __shared__ _Float16 tile[128][16];
  int t = threadIdx.x;
  if (t < 32)
    ALLOCATE(ONE, slot, 64);
  if (t == 0)
    init(done, 1);
  // Swizzled in 32 bytes.
  for (int k = 0; k < 16; ++k)
    tile[t][k ^ t / 4 % 2 * 8] = (t * 3 + k * k) % 17;
  fence_proxy(), __syncthreads();
  for (int c = 0; c < 64; ++c)
    st(slot + c, image[t][c]);
  wait_st(), fenced_sync();
  body(slot, (describe5(tile) & ~(64ULL << 32)) | 16ULL << 32 | 6ULL << 61);
  if (t == 0)
    commit(done);
  wait_ld(), wait_st(), wait(done, 0), fenced_sync();
  for (int c = 0; c < 64; ++c)
    image[t][c] = ld<unsigned>(slot + c);
  wait_ld(), __syncthreads();
  if (t < 32)
    FREE(ONE, slot, 64);
}

int element(int row, int k) { return (row * 3 + k * k) % 17; }
Image &numbered() {
  Image &image = *managed<Image>(1);
  for (int i = 0; i < 128 * 64; ++i)
    image[i / 64][i % 64] = i;
  return image;
}

#define R4(c, x, i) c(x[i]), c(x[i + 1]), c(x[i + 2]), c(x[i + 3])
#define LIST4 "{%1, %2, %3, %4}"
#define LIST8 "{%1, %2, %3, %4, %5, %6, %7, %8}"
#define LIST16                                                                 \
  "{%1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16}"

// Loads from column 0, and stores the same at column 32.
#define MOVE(line, form, list, pack, unpack, split)                            \
  check_move(line, [] __device__(unsigned at, unsigned *x) {                   \
    asm volatile("tcgen05.ld.sync.aligned." form pack ".b32 " list             \
                 ", [%0]" split "; tcgen05.wait::ld.sync.aligned;"             \
                 "add.u32 %0, %0, 32; tcgen05.st.sync.aligned." form unpack    \
                 ".b32 [%0]" split ", " list ";"                               \
                 : "+r"(at), R4("+r", x, 0), R4("+r", x, 4), R4("+r", x, 8),   \
                   R4("+r", x, 12));                                           \
  })

template <class Move> void check_move(std::string line, Move move) {
  Image &image = numbered();
  auto *held = managed<unsigned>(128 * 16);
  on_image<<<1, 128>>>(image, [=] __device__(unsigned base, uint64_t) {
    unsigned x[16] = {};
    move(own(base), x);
    memcpy(held + 16 * threadIdx.x, x, sizeof x);
  });
  cudaDeviceSynchronize();
  int count = 1 << (table.at(line).size() - 8);
  bool packs = line.back() == '6';
  for (int t = 0; t < 128; ++t)
    for (int e = 0; e < count; ++e) {
      int2 at = locate(line, t % 32 * count + e);
      int row = t / 32 * 32 + at.x;
      unsigned got = packs ? held[16 * t + e / 2] >> e % 2 * 16 & 0xffff
                           : held[16 * t + e];
      EXPECT(got == row * 64 + at.y && image[row][32 + at.y] == got);
    }
}

// The sums start at the lane `first`. A is in columns 32 to 39 if it is held.
void check_product(int m, int first, bool is_held) {
  Image &image = numbered();
  std::string line = "tmem.cta1.m" + std::to_string(m) + "n256.D";
  auto row_of = [&](int lane) {
    return m == 128 ? locate(line, lane << 8).x
                    : locate(line, (lane % 16 | lane / 32 << 4) << 8).x;
  };
  for (int lane = 0; lane < 128; ++lane)
    for (int i = 0; i < 16; ++i)
      ((_Float16 *)&image[lane][32])[i] =
          element(row_of(lane) + 5, locate("tmem.cta1.m128k16.A_b16", i).y);
  on_image<<<1, 128>>>(image, [=] __device__(unsigned base, uint64_t tile) {
    base += first << 16;
    if (threadIdx.x == 0 && is_held)
      mma(base, base + 32, tile, shape(m, 24) | 1 << 13, 0);
    else if (threadIdx.x == 0)
      mma(base, tile, tile, shape(m, 24), 0);
  });
  cudaDeviceSynchronize();
  for (int lane = 0; lane < 128; ++lane)
    for (int c = 0; c < 32; ++c) {
      float sum = 0;
      for (int k = 0; k < 16; ++k)
        sum += (is_held ? -element(row_of(lane) + 5, k)
                        : element(row_of(lane), k)) *
               element(c, k);
      bool is_written = c < 24 && (m == 128 || (lane & 16) == first);
      EXPECT(is_written ? __builtin_bit_cast(float, image[lane][c]) == sum
                        : image[lane][c] == lane * 64 + c);
    }
}

// Lanes 1 and 96 are left alone, and the other sums are divided by 4 first.
void check_options() {
  Image &image = numbered();
  for (auto &lane : image)
    lane[0] = __builtin_bit_cast(unsigned, 8.f);
  on_image<<<1, 128>>>(image, [] __device__(unsigned base, uint64_t tile) {
    if (threadIdx.x == 0)
      PTX("tcgen05.mma" ONE
          ".kind::f16 [%0], %1, %1, %2, {%3, %4, %4, %5}, 1, 2;",
          "r"(base), "l"(tile), "r"(shape(128, 8)), "r"(2), "r"(0), "r"(1));
  });
  cudaDeviceSynchronize();
  for (int lane = 0; lane < 128; ++lane) {
    float sum = 2;
    for (int k = 0; k < 16; ++k)
      sum += element(lane, k) * element(0, k);
    EXPECT(__builtin_bit_cast(float, image[lane][0]) ==
           (lane == 1 || lane == 96 ? 8 : sum));
  }
}

// `row` is the row of the tile that `lane` gets, or negative.
#define COPY(form, terms, row)                                                 \
  {                                                                            \
    Image &image = numbered();                                                 \
    on_image<<<1, 128>>>(image, [] __device__(unsigned base, uint64_t tile) {  \
      if (threadIdx.x == 0)                                                    \
        PTX("tcgen05.cp" ONE form " [%0], %1;", "r"(base), "l"(tile));         \
    });                                                                        \
    cudaDeviceSynchronize();                                                   \
    for (int lane = 0; lane < 128; ++lane)                                     \
      for (int k = 0; k < 20; ++k)                                             \
        EXPECT(k < terms && (row) >= 0                                         \
                   ? ((_Float16 *)image[lane])[k] == element(row, k)           \
                   : image[lane][k / 2] == lane * 64 + k / 2);                 \
  }

int main(int, char **argv) {
  read_table(argv[1]);
  MOVE("tcgen05.ld.32x32b.x4", "32x32b.x4", LIST4, "", "", "");
  MOVE("tcgen05.ld.16x64b.x4", "16x64b.x4", LIST4, "", "", "");
  MOVE("tcgen05.ld.16x128b.x4", "16x128b.x4", LIST8, "", "", "");
  MOVE("tcgen05.ld.16x256b.x4", "16x256b.x4", LIST16, "", "", "");
  MOVE("tcgen05.ld.16x32bx2.x4", "16x32bx2.x4", LIST4, "", "", ", 4");
  MOVE("tcgen05.ld.16x256b.x1.pack16", "16x256b.x1", LIST4, ".pack::16b",
       ".unpack::16b", "");
  for (bool is_held : {false, true})
    check_product(128, 0, is_held), check_product(64, 0, is_held),
        check_product(64, 16, is_held);
  check_options();
  COPY(".128x256b", 16, lane)
  COPY(".128x128b", 8, lane)
  COPY(".64x128b.warpx2::02_13", 8, lane % 64)
  COPY(".64x128b.warpx2::01_23", 8, lane / 64 * 32 + lane % 32)
  COPY(".32x128b.warpx4", 8, lane % 32)
  COPY(".4x256b", 16, lane % 32 ? -1 : lane / 32)
}
