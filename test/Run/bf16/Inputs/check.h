// Checks that work on a device too: each failure notes its line.
#include "launch.h"

ANYWHERE constexpr unsigned bits(__bf16 X) {
  return __builtin_bit_cast(unsigned short, X);
}
ANYWHERE constexpr __bf16 value(unsigned Bits) {
  return __builtin_bit_cast(__bf16, (unsigned short)Bits);
}

/// Hides a value from the optimiser.
template <class T> ANYWHERE T opaque(T X) {
  volatile T Hidden = X;
  return Hidden;
}

#define EXPECT(...) ((__VA_ARGS__) ? void() : void(*FailedLine = __LINE__))

/// The program defines this.
ANYWHERE void checks(int *FailedLine);

struct RunChecks {
  int *FailedLine;
  ANYWHERE void operator()(unsigned) const { checks(FailedLine); }
};

int main() {
  Shared<int> FailedLine(2);
  FailedLine[0] = FailedLine[1] = 0;
  checks(FailedLine);
  forEach(1, RunChecks{FailedLine + 1});
  printf("failed line (0 for none): host %d, device %d\n", FailedLine[0],
         FailedLine[1]);
  return FailedLine[0] || FailedLine[1];
}
