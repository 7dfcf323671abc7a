"""Builds and runs one program, within caps on time and memory, and judges the outcome."""
import functools
import os
import re
import resource
import shlex
import shutil
import subprocess
from pathlib import Path

from program import AMD, ARM, BAD, NVIDIA

INPUTS = Path(__file__).resolve().parent / "Inputs"
CPU_SECONDS = 30
WALL_SECONDS = 300
MEMORY_BYTES = 2 << 30
# Each simulated lane reserves a stack of 1 MiB and its shadow, and touches little of either. A
# cluster of large teams has over a thousand lanes.
BLOCK_SIMULATION_BYTES = 6 << 30
EMULATOR = ["qemu-aarch64", "-cpu", "max", "-L", "/usr/aarch64-linux-gnu"]
CRASH = re.compile(r"PLEASE submit|Stack dump|LLVM ERROR|error in backend|unchecked_call")
# How an older Clang, or Tessera for it, refuses what only a newer one has.
LACKING = re.compile(
    r"needs? Clang \d|unsupported CUDA gpu|invalid target ID|unknown argument|unknown target CPU"
    r"|unsupported argument|(unknown builtin|undeclared identifier) '__builtin_(elementwise|reduce)"
    r"|cuda_wrappers/new:.*'operator delete' cannot overload")


class Fault(Exception):
    pass


class TooNew(Exception):
    pass


@functools.cache
def clang_major():
    return int(subprocess.check_output(["clang", "-dumpversion"]).split(b".")[0])


def ptx_feature(wanted):
    newest = {19: 85, 20: 87, 21: 87}.get(clang_major(), wanted)
    return f"--cuda-feature=+ptx{min(wanted, newest)}"


def set_caps(memory_bytes):
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@functools.cache
def x86_triple():
    """A toolchain may have libraries only for its own spelling."""
    own = subprocess.getoutput("clang -dumpmachine")
    return own if own.startswith("x86_64") else "x86_64-linux-gnu"


def target_flags(target):
    if target in NVIDIA:
        return ["--target=nvptx64", f"-march={target}"]
    if target in AMD:
        return ["--target=amdgcn-amd-amdhsa", f"-mcpu={target}", "-nogpulib"]
    return [f"--target={'aarch64-linux-gnu' if target in ARM else x86_triple()}",
            f"-march={target}"]


@functools.cache
def macros(target):
    text = subprocess.getoutput(f"clang {shlex.join(target_flags(target))} -E -dM -xc /dev/null")
    return set(re.findall(r"__(?:SSE|SSSE|AVX|FMA|F16C|BMI|AMX)\w*", text))


def can_run(target):
    if target in ARM:
        return bool(shutil.which("qemu-aarch64") and shutil.which("aarch64-linux-gnu-g++"))
    return target in NVIDIA + AMD or macros(target) <= macros("native")


class Judge:
    def __init__(self, build, directory):
        self.build, self.directory = build, directory

    def call(self, *command, data=b"", memory_bytes=MEMORY_BYTES):
        """The exit status, standard output and standard error of a command that did not crash."""
        self.last = shlex.join(map(str, command))
        try:
            done = subprocess.run(
                command, input=data, capture_output=True, cwd=self.directory, timeout=WALL_SECONDS,
                preexec_fn=functools.partial(set_caps, memory_bytes),
                env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"})
        except subprocess.TimeoutExpired:
            raise Fault("hung") from None
        errors = done.stderr.decode(errors="replace")
        if done.returncode not in (0, 1) or CRASH.search(errors):
            raise Fault(f"crashed, or passed a cap (status {done.returncode})\n{errors[:1500]}")
        if done.returncode and clang_major() < 22 and LACKING.search(errors):
            raise TooNew
        return done.returncode, done.stdout, errors

    def succeed(self, *command, data=b""):
        status, output, errors = self.call(*command, data=data)
        if status:
            raise Fault("failed\n" + errors[:1500])
        return output

    @functools.cache
    def driver(self, triple):
        name = triple.partition("=")[2] + ".o"
        self.succeed("clang", triple, "-c", "-xc", INPUTS / "driver.h", "-o", name)
        return name

    def compiler(self, program):
        """A command that compiles a source file, which is to follow."""
        command = ["clang", f"--config={self.build}/tessera.cfg", "-fverify-intermediate-code",
                   "-fno-crash-diagnostics", "-w", *program.flags]
        if program.is_ir or not program.is_gpu:
            language = "ir" if program.is_ir else "c" if program.is_c else "c++"
            return [*command, *target_flags(program.target), "-x", language]
        return [*command, "--offload-device-only", f"--offload-arch={program.target}", "-nogpuinc",
                "-nogpulib", *(["-xhip", "--no-gpu-bundle-output"] if program.target in AMD else
                               ["-xcuda", ptx_feature(87)])]

    def execute(self, program, command=None):
        """Runs `command`, or else the CPU program that has just been linked."""
        built = "" if command else self.last
        try:
            output = self.succeed(*command or [*EMULATOR * (program.target in ARM), "./program"],
                                  data=program.memory.input)
        finally:
            self.last = built or self.last
        if difference := program.memory.difference(output):
            raise Fault("wrong result: " + difference)
        return "simulated" if program.is_gpu else "emulated" if program.target in ARM else "ran"

    def run(self, program, name):
        if program.is_gpu:
            return self.execute(program, [
                self.build / "bin" / "tessera-sim", f"--arch={program.target}", "-w",
                "-fverify-intermediate-code", f"-I{INPUTS}", *program.flags, name])
        driver = self.driver(target_flags(program.target)[0])
        self.succeed(*self.compiler(program), name, "-xnone", driver, "-lm", *program.libraries,
                     "-o", "program")
        return self.execute(program)

    def judge(self, program, name):
        """Returns a word for what happened to the file `name`, or raises a Fault."""
        if program.verdict == "runs" and can_run(program.target):
            return self.run(program, name)
        stage = "-fsyntax-only" if program.verdict == "refused" else \
            "-S" if program.target in NVIDIA else "-c"
        status, _, errors = self.call(*self.compiler(program), name, stage, "-o", "output")
        if status == 0 and program.verdict != "refused":
            return "compiled"
        if program.verdict == "refused":
            line = program.source().split(BAD)[0].count("\n") + 1
            wanted = rf"^{name}:{line}:\d+: (fatal )?error: "
        else:
            wanted = "error: .*in function" if program.is_ir else r"^\S+:\d+:\d+: (fatal )?error: "
        if program.verdict in ("refused", "either") and re.search(wanted, errors, re.MULTILINE):
            return "refused"
        raise Fault(f"should be '{program.verdict}', but got status {status}\n{errors[:1500]}")
