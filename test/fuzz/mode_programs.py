"""The programs of other families, under options, function modes and triples that they never use.

Programs for other processors run under qemu-user with no C library, and check themselves.
"""
import re
import shutil
from pathlib import Path

import bf16_programs
import matrix_programs
import wmma_programs
from judge import Fault, Judge
from program import ARM

OPTIONS = [
    "-Og", "-Oz", "-ffreestanding", "-frounding-math", "-ffp-exception-behavior=strict",
    "-fopenmp-simd", "-flto=full -fuse-ld=lld", "-flto=thin -fuse-ld=lld", "-fms-extensions",
    "-funsigned-char", "-fwrapv", "-fshort-enums", "-fexceptions", "-fmax-type-align=4",
    "-finstrument-functions", "-fstack-clash-protection", "-ftrivial-auto-var-init=zero",
    "-fextend-variable-liveness", "-fzero-call-used-regs=all", "-mno-implicit-float",
    "-fsanitize=undefined -fsanitize-trap=all -fno-sanitize=float-cast-overflow,shift",
    "-fno-unroll-loops", "-fexcess-precision=fast", "-fvisibility=hidden", "-fno-plt -fPIC",
    "-fno-discard-value-names", "-gline-tables-only", "-fplugin-arg-tessera-bf16-mangling=u6__bf16"]
# These need a run-time library, or more address space than the caps allow.
UNLINKED_OPTIONS = [
    "-fsanitize=address", "-fsanitize=thread", "-fsanitize=memory", "-fsanitize=hwaddress",
    "-fsanitize=fuzzer-no-link", "-fsanitize=kcfi -fno-sanitize=function", "-fsanitize=safe-stack",
    "-fprofile-generate", "--coverage", "-fxray-instrument", "-fembed-bitcode", "-fopenmp", "-pg",
    "-fplugin-arg-tessera-bf16=native"]
ATTRIBUTES = ["optnone, noinline", "minsize", "cold", "flatten", "no_builtin", "nonblocking",
              "no_sanitize(\"address\")", "min_vector_width(512)"]
X86_ATTRIBUTES = ["target(\"avx2\")", "target_clones(\"avx2\", \"default\")", "target(\"no-avx\")",
                  "target(\"tune=znver2\")"]

# The flags of a triple, its emulator, and the code that exits with the status in `status`.
EMULATED = [
    ("--target=aarch64_be-linux-gnu", "aarch64_be", "x0", "mov x8, 93; svc 0"),
    ("--target=armv7a-linux-gnueabihf -mfpu=neon -mcpu=cortex-a15", "arm", "r0",
     "mov r7, #1; svc 0"),
    ("--target=i686-linux-gnu -msse2 -mstackrealign", "i386", "ebx", "mov $1, %%eax; int $0x80"),
    ("--target=loongarch64-linux-gnu -mno-lsx -mno-relax", "loongarch64", "a0",
     "li.w $a7, 93; syscall 0"),
    ("--target=powerpc64-linux-gnu -mcpu=power8 -mabi=elfv2", "ppc64", "r3", "li 0, 1; sc"),
    ("--target=powerpc64le-linux-gnu", "ppc64le", "r3", "li 0, 1; sc"),
    ("--target=riscv64-linux-gnu -march=rv64gc", "riscv64", "a0", "li a7, 93; ecall"),
    ("--target=s390x-linux-gnu -march=z13", "s390x", "r2", "svc 1")]
COMPILED = [
    "--target=arm64-apple-macos14", "--target=x86_64-apple-macos14", "--target=wasm32 -msimd128",
    "--target=i686-pc-windows-msvc", "--target=x86_64-pc-windows-msvc", "--target=sparcv9-linux",
    "--target=aarch64-pc-windows-msvc", "--target=x86_64-w64-mingw32", "--target=mips64-linux",
    "--target=x86_64-linux-gnux32", "--target=aarch64-linux-android", "--target=x86_64-freebsd",
    "--target=thumbv7em-none-eabihf", "--target=riscv64 -march=rv64gcv", "--target=riscv32",
    "--target=x86_64-linux-gnu -Xclang -target-feature -Xclang +soft-float"]
LIBRARY = """
typedef __SIZE_TYPE__ size;
void *memmove(void *to, const void *from, size n) {
  volatile char *t = to; const char *f = from;
  for (size i = 0; i < n; ++i) { size j = to < from ? i : n - 1 - i; t[j] = f[j]; }
  return to;
}
void *memcpy(void *to, const void *from, size n) { return memmove(to, from, n); }
void *memset(void *to, int c, size n) { while (n--) ((volatile char *)to)[n] = c; return to; }
"""


def drop_flags(program, *starts):
    program.flags = [flag for flag in program.flags if not flag.startswith(starts)]


def for_cpu(rng, module, family):
    while (program := module.FAMILIES[family][0](rng)).is_gpu:
        pass
    return program


def with_options(rng):
    program = for_cpu(rng, *rng.choice([(matrix_programs, "matrix")] * 3 +
                                       [(wmma_programs, "wmma"), (bf16_programs, "bf16")]))
    drop_flags(program, "-ffp-model")
    options = rng.sample(OPTIONS, rng.randint(1, 3))
    if "-ffreestanding" in options and "#include" in program.source():
        options.remove("-ffreestanding")
    if rng.random() < 0.25:
        options.append(rng.choice(UNLINKED_OPTIONS))
        program.verdict = "compiles"
    program.flags += " ".join(options).split()
    if "tessera/wmma.h" in program.source() and rng.random() < 0.4:
        program.flags.append("-fmatrix-memory-layout=row-major")

    if program.target in ARM and rng.random() < 0.5:
        program.target = "armv9-a+sme+bf16+i8mm"
        program.suffix = rng.choice(["__arm_streaming ", "__arm_streaming_compatible "])
        program.verdict = "compiles"
    elif rng.random() < 0.5:
        attribute = rng.choice(ATTRIBUTES + X86_ATTRIBUTES * (program.target not in ARM))
        # A lambda has the file's target, and could not be called.
        if "target" not in attribute or program.is_c:
            is_of_type = attribute == "nonblocking"
            setattr(program, "suffix" if is_of_type else "attributes",
                    f"__attribute__(({attribute})) ")
    if "-ffast-math" not in program.flags and rng.random() < 0.15:
        program.body.insert(0, "#pragma STDC FENV_ACCESS ON")
    return program


def self_checking(program, register, leave):
    """The source, with an entry point that fills the memory, runs, and counts wrong elements."""
    given, lines = program.memory.input, []
    for array in program.memory.arrays:
        element, count = array.element, len(array.values)
        before = [element.unpack(given[array.offset + i * element.size:][:element.size])
                  for i in range(count)]
        lines.append([f"{{ static const {element.name} v[] = {{{', '.join(map(str, values))}}}; "
                      f"for (int i = 0; i < {count}; ++i) {step.format(array.pointer)}; }}"
                      for values, step in [(before, "{}[i] = v[i]"),
                                           (array.values, "wrong |= {}[i] != v[i]")]])
    fills, checks = zip(*lines)
    return "\n".join([
        program.source(), "__attribute__((optnone, noinline)) void _start(void) {",
        f"static _Alignas(256) char m[{len(given)}]; int wrong = 0;", *fills,
        "void (*volatile call)(char *) = run; call(m);", *checks,
        f'register long status __asm__("{register}") = wrong;',
        f'__asm__ volatile("{leave}" : : "r"(status));', "}", ""])


def compiler(judge, program):
    return ["clang", f"--config={judge.build}/tessera.cfg", "-fverify-intermediate-code",
            "-fno-crash-diagnostics", "-w", *program.flags, "-xc"]


def check_compiled(judge: Judge, program, name):
    if b"tessera." in judge.succeed(*compiler(judge, program), name, "-S", "-o", "-"):
        raise Fault("an operation is left")
    return "compiled"


def on_triple(rng):
    # Not every target has the 16-bit floats, or converts 64-bit integers without a library.
    program = for_cpu(rng, matrix_programs, "matrix")
    while not program.is_c or re.search("__bf16|_Float16|long long", program.source()):
        program = for_cpu(rng, matrix_programs, "matrix")
    drop_flags(program, "-mprefer", "-fstack", "-fPIC", "-g")
    flags, emulator, *ending = rng.choice(EMULATED)
    if rng.random() < 0.4 or not shutil.which(f"qemu-{emulator}"):
        program.flags += rng.choice(COMPILED).split()
        program.check = check_compiled
        return program

    def check(judge, program, name):
        Path(judge.directory, "library.c").write_text(LIBRARY)
        judge.succeed(*compiler(judge, program), name, "library.c", "-ffreestanding", "-nostdlib",
                      "-static", "-fno-pic", "-fuse-ld=lld", "-o", "program")
        built = judge.last
        status, _, _ = judge.call(f"qemu-{emulator}", "./program")
        judge.last = built
        if status:
            raise Fault("wrong result")
        return "emulated"

    program.flags += flags.split()
    program.text, program.check = self_checking(program, *ending), check
    return program


FAMILIES = {"option": (with_options, 8), "triple": (on_triple, 5)}
