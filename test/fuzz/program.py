"""A generated program, and the targets and flags that it can be built for."""
from dataclasses import dataclass, field
from typing import Callable, Optional

from elements import Memory

# Ends the line at which a program must be refused.
BAD = " // bad"

X86 = ["x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4", "native", "alderlake", "sapphirerapids",
       "znver4"]
ARM = ["armv8-a", "armv8.2-a+fp16+dotprod", "armv8.6-a", "armv8.6-a+sve",
       "armv9-a+sme+bf16+i8mm"]
NVIDIA = ["sm_60", "sm_70", "sm_75", "sm_80", "sm_86", "sm_90", "sm_120"]
AMD = ["gfx700", "gfx803", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100",
       "gfx1151", "gfx1201", "gfx1250"]


@dataclass
class Program:
    target: str
    is_c: bool = False
    flags: list = field(default_factory=list)
    # Before the entry point, and inside it, where `m` points to the memory.
    head: list = field(default_factory=list)
    body: list = field(default_factory=list)
    parameters: str = "char *m"
    # Before the entry point's name, and behind its parameters.
    attributes: str = ""
    suffix: str = ""
    # Flags that must follow the source file.
    libraries: list = field(default_factory=list)
    memory: Memory = field(default_factory=Memory)
    # Threads, in a GPU program.
    lanes: int = 1
    # "runs" (to the reference's result), "compiles", "refused" (at BAD) or "either".
    verdict: str = "runs"
    # Replaces all of the above, for IR and for mutants.
    text: Optional[str] = None
    is_ir: bool = False
    # Replaces Judge.judge, with the same arguments, where a family judges in its own way.
    check: Optional[Callable] = None

    @property
    def is_gpu(self):
        return self.target in NVIDIA + AMD

    @property
    def function(self):
        """What a helper function starts with."""
        return "static __attribute__((device))" if self.is_gpu else "static"

    @property
    def wave_size(self):
        if not self.is_gpu:
            return 1
        return 64 if len(self.target) == 6 and self.target in AMD or \
            "-mwavefrontsize64" in self.flags else 32

    def source(self):
        if self.text is not None:
            return self.text
        entry = "" if self.is_c else 'extern "C" '
        if self.is_gpu:
            entry += f"__attribute__(({'global' if self.verdict == 'runs' else 'device'})) "
        lines = [*self.head, f"{entry}{self.attributes}void run({self.parameters}) {self.suffix}{{",
                 *("  " + line for line in self.body), "}"]
        if self.is_gpu and self.verdict == "runs":
            lines += [f"#define LANES {self.lanes}", '#include "driver.h"']
        return "\n".join(lines) + "\n"


def start(rng, gpu_share, gpus=NVIDIA + AMD, may_be_c=True):
    """An empty program with a target, a language, and flags that change no result."""
    is_gpu = rng.random() < gpu_share
    program = Program(rng.choice(gpus if is_gpu else ARM if rng.random() < 0.2 else X86))
    program.is_c = may_be_c and not is_gpu and rng.random() < 0.5
    program.flags += [rng.choice(["-O0", "-O1", "-O2", "-O2", "-O3", "-Os"]),
                      rng.choice(["-std=gnu99", "-std=c17", "-std=c23"] if program.is_c else
                                 ["-std=c++17", "-std=c++20", "-std=c++26"])]
    optional = ["-g", "-fno-inline", "-fno-builtin", "-ftrivial-auto-var-init=pattern",
                "-fno-strict-aliasing", "-ffp-contract=fast", "-ffp-contract=off"]
    if not is_gpu:
        optional += ["-fPIC", "-fstack-protector-all", "-ffp-model=strict",
                     "-mprefer-vector-width=256" if program.target in X86 else "-fno-vectorize"]
    program.flags += [flag for flag in optional if rng.random() < 0.08]
    if program.target.startswith("gfx1") and program.target != "gfx1250" and rng.random() < 0.3:
        program.flags.append("-mwavefrontsize64")
    return program


def hide(rng, program, expression):
    """`expression`, moved to one of the places where a call can hide. It stays on one line."""
    places = ["{}", "({{ {}; }})", "(m ? {0} : {0})", "((void)0, {})"]
    if program.is_c:
        places += ["_Generic(0, int: {})", "__builtin_choose_expr(1, {}, 0)"]
    else:
        places += ["[&] {{ return {}; }}()", "[&](auto) {{ return {}; }}(0)",
                   "[x = {}] {{ return x; }}()"]
    return rng.choice(places).format(expression)
