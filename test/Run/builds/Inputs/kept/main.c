#include <stdio.h>

#ifdef __clang__
#error "the project keeps its compiler"
#endif

const char *in_c(void), *in_cxx(void), *again(void);

int main(void) { printf("%s, %s, %s\n", in_c(), in_cxx(), again()); }
