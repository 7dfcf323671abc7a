// A lane of AMD's has a single scale for each block of these.
#include "../../../Inputs/narrow_forms.h"

int main() {
  CHECK(product<e2m1, e2m1, 16, 16, 64, e4m3, row_major, interleaved, cut>);
  CHECK(weights<matrix_b, s4, f16, 16, 64, 64, interleaved>);
  return verdict();
}
