"""Turns Clang's dump of the stand-in headers into a program that uses all they declare.

Usage: probe.py PREFIX < DUMP. The program calls each function, from each side that may call it and
expecting its result type, and prints each constant, size and error text. It must compile and print
the same with the vendor's headers.
"""
import re
import sys

prefix = sys.argv[1]
dump = sys.stdin.read()
private = re.compile(r"__(nv|ocml|ockl|tessera|cuda|hip|assert)_?[a-zA-Z]|tessera_sim"
                     "|operator (new|delete)" + ("|^hip" if prefix == "cuda" else "|^cuda"))
calls, shown = [], []
for declaration in re.split(r"^[|`]-", dump, flags=re.MULTILINE):
    first = declaration.partition("\n")[0]
    if function := re.match(r"FunctionDecl .*? (\S+) '([^']*?) ?\(([^']*)\)[^')]*'", first):
        name, result, parameters = function.groups()
        is_api = name.startswith(prefix[:2])
        if private.search(name) or not (is_api or "NoDebugAttr" in declaration):
            continue
        types = [t.replace("tessera_sim::llong", "long long")
                 .replace("tessera_sim::ullong", "unsigned long long")
                 for t in [result, *parameters.split(", ")] if t]
        if "UnavailableAttr" in declaration:
            continue
        on_host, on_device = (re.search(f"^[| ] [|`]-CUDA{side}Attr", declaration, re.MULTILINE)
                              for side in ["Host", "Device"])
        sides = "__host__ " * bool(on_host or not on_device) + "__device__ " * bool(on_device)
        operands = ", ".join(f"any<{t}>()" for t in types[1:])
        calls.append(f"#if defined(__CUDA_ARCH__) ? {'device' in sides:d} : {'host' in sides:d}"
                     f"\n{sides}void call{len(calls)}() {{ expect<{types[0]}>([] {{"
                     f" return {name}({operands}); }}); }}\n#endif")
    elif first.startswith("EnumDecl"):
        for name in re.findall(rf"EnumConstantDecl .*? ((?:{prefix}|CU_|CUDA_)\w+) '", declaration):
            shown.append(f'printf("{name} %d\\n", int({name}));')
            if re.search(rf"\b{prefix}Error(_t)?$", first):
                shown.append(f'printf("%s: %s\\n", {prefix}GetErrorName({name}),'
                             f" {prefix}GetErrorString({name}));")
    elif record := re.search(r"^CXXRecordDecl .* struct (\w*[a-z\d]\d|__\w*(?:half|bfloat16)\w*)"
                             r" definition", first):
        if not record[1].startswith("__") or re.search("half|nv_" if prefix == "cuda" else "half",
                                                       record[1]):
            shown.append(f'printf("{record[1]} %zu %zu\\n", sizeof({record[1]}),'
                         f" alignof({record[1]}));")
assert len(calls) > 500 and len(shown) > 100

print("""#include <stdio.h>
#include <type_traits>
template <class T> __host__ __device__ T any();
template <class T, class F> __host__ __device__ void expect(F f) {
  static_assert(std::is_same_v<std::decay_t<T>, decltype(f())>);
  f();
}
#ifdef CALLS""", *calls, "#endif", "int main() {", *shown, "}", sep="\n")
