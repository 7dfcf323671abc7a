// The header is silent, whichever standard and library, and wherever it comes.
// DEFINE: %{check} = %clangxx -I %root/headers -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Xclang -verify %s
// RUN: %if clang-22+ %{ %{check} -std=c++17 -stdlib=libc++ %}
// RUN: %if clang-22+ %{ %{check} -std=c++26 -stdlib=libc++ -include ostream %}
// RUN: %{check} -std=c++23 -include math.h

#include <tessera/bf16.h>

#include <ostream>

namespace user {
struct Other {};
void operator<<(Other, Other);
void print(std::ostream &Out, const __bf16 X) { Out << std::sqrt(X) << std::pow(X, 2) << 1.5_bf16; }
} // namespace user

// expected-error@*:* {{tessera::convert takes arithmetic types}}
// expected-error@*:* 0+ {{cannot convert}}
// expected-note@+1 {{in instantiation}}
__bf16 Wrong = tessera::convert<__bf16>(user::Other());
