/* Exits with 0 if three products and a bf16 conversion are right. */
#include "product.h"

DEFINE_CHECK(tiny, float, float, 3, 2, 4)
DEFINE_CHECK(large, double, double, 33, 18, 21)
DEFINE_CHECK(mixed, __bf16, float, 17, 9, 12)

int main(void) {
  /* Rounding to float first would give 16777216. */
  volatile int above_tie = 16842753;
  return tiny() || large() || mixed() || (float)(__bf16)above_tie != 16908288;
}
