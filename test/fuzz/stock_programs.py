"""Programs that stock Clang compiles too.

One that uses nothing of Tessera must give the same object. One that passes matrices by value must
run when either side of the call was compiled without Tessera, or else fail to link.
"""
import re

from elements import ALL, BF16
from judge import Fault, can_run, target_flags
from program import start

SCALARS = ["char", "short", "int", "long", "float", "double", "_Float16"]
# `@` makes a name unique. T is a scalar type, and V a vector of N of them.
PIECES = [
    "typedef float @m __attribute__((matrix_type(4, 4)));",
    "typedef T @m __attribute__((matrix_type(40, 40))); DEVICE @m *@next(@m *p) { return p + 1; }",
    "DEVICE V @make(T x) { V v = {}; v[1] = x; return v; }",
    "DEVICE V @get(V *); DEVICE T @use(V *p) { return @get(p)[0]; }",
    "DEVICE void @add(V *p, int i) { p[0] = p[1] + p[2] * p[3]; p[1][i] = 1; }",
    "DEVICE void @loop(T *p, T *q, int n) { for (int i = 0; i < n; ++i) p[i] += q[i] * 3; }",
    "struct @s { T t[N]; }; DEVICE struct @s @copy(struct @s s) { s.t[1] = 0; return s; }",
    "DEVICE T @dot(const T *p, int n) { T s = 0; while (n--) s += p[n] * p[2 * n]; return s; }"]
VENDOR_PRODUCT = """typedef _Float16 @h __attribute__((ext_vector_type({operands})));
typedef float @f __attribute__((ext_vector_type({sums})));
DEVICE void @tiles(@f *c, @h *a, int n) {{
  @f s[{count}] = {{}};
  for (int k = 0; k < n; ++k)
    _Pragma("unroll") for (int i = 0; i < {count}; ++i)
      s[i] = __builtin_amdgcn_{builtin}(a[k + i % 4], a[k + 9 + i / 4], s[i]{rest});
  _Pragma("unroll") for (int i = 0; i < {count}; ++i) c[i] = s[i];
}}"""
VENDOR_BUILTINS = {
    "gfx942": dict(builtin="mfma_f32_16x16x16f16", operands=4, sums=4, rest=", 0, 0, 0"),
    "gfx1100": dict(builtin="wmma_f32_16x16x16_f16_w32", operands=16, sums=8, rest=""),
    "gfx1201": dict(builtin="wmma_f32_16x16x16_f16_w32_gfx12", operands=8, sums=8, rest="")}


def without_tessera(command):
    # LLVM's own matrix passes change code that has no matrices.
    return [*(word for word in command if not word.startswith("--config")),
            "-Xclang", "-fenable-matrix"]


def check_same(judge, program, name):
    command = [*judge.compiler(program), name, "-S", "-o", "-", "-cuid=0"]
    if judge.succeed(*without_tessera(command)) != judge.succeed(*command):
        raise Fault("the code differs from stock Clang's")
    return "compared"


def unused(rng):
    program = start(rng, 0.4, [*VENDOR_BUILTINS, *VENDOR_BUILTINS, "gfx700", "sm_70", "sm_90"])
    program.flags = [flag for flag in program.flags if flag != "-mwavefrontsize64"]
    lines = [f"#define DEVICE {'__attribute__((device))' * program.is_gpu}"]
    pieces = rng.sample(PIECES, rng.randint(2, 4))
    if program.target in VENDOR_BUILTINS:
        pieces.append(VENDOR_PRODUCT.format(count=rng.choice([1, 4, 16]),
                                            **VENDOR_BUILTINS[program.target]))
    for index, piece in enumerate(pieces):
        scalar, count = rng.choice(SCALARS), rng.choice([2, 4, 16, 32])
        if not program.is_gpu and "+ p[2]" not in piece and rng.random() < 0.4:
            scalar, count = "char", rng.choice([256, 2048])
        lines.append(f"typedef {scalar} v{index} "
                     f"__attribute__((vector_size({count} * sizeof({scalar}))));")
        for word, meaning in [("T", scalar), ("V", f"v{index}"), ("N", str(count))]:
            piece = re.sub(rf"\b{word}\b", meaning, piece)
        lines.append(piece.replace("@", f"n{index}_"))
    program.text, program.check = "\n".join(lines) + "\n", check_same
    return program


def linked(rng):
    program = start(rng, 0)
    # Stock Clang's own copies of bf16 need a routine that libgcc lacks.
    element = rng.choice([each for each in ALL if each != BF16])
    rows, columns = rng.choice([(rng.randint(1, 9), rng.randint(1, 9)), (4, 4), (16, 16), (12, 11),
                                (rng.randint(10, 20), rng.randint(10, 20)), (32, 8), (33, 32)])
    given = [[rng.randint(1, 100) for _ in range(rows * columns)] for _ in range(2)]
    first, second = (program.memory.add(element, values) for values in given)
    result = program.memory.add(element, [0] * (rows * columns))
    choice = rng.randrange(2)
    result.values = given[choice]
    parameters = ["M a", "M b", "int which", *(f"{rng.choice(['int', 'double'])} x{i}"
                                               for i in range(rng.choice([0, 1, 3, 9])))]
    rng.shuffle(parameters)
    arguments = [{"a": f"*(M *){first.pointer}", "b": f"*(M *){second.pointer}",
                  "which": str(choice)}.get(p.split()[1], p[-1]) for p in parameters]
    intact = "".join(f" && {p.split()[1]} == {p[-1]}" for p in parameters if p[-1].isdigit())
    is_direct = rng.random() < 0.4
    entry = "" if program.is_c else 'extern "C" '
    program.text = f"""typedef {element.name} M __attribute__((matrix_type({rows}, {columns})));
typedef M function({', '.join(parameters)});
function pick, *find(void);
#ifdef CALLEE
M pick({', '.join(parameters)}) {{ if (!(1{intact})) __builtin_trap(); return which ? b : a; }}
function *find(void) {{ return pick; }}
#else
{entry}void run(char *m) {{
  *(M *){result.pointer} = {'pick' if is_direct else 'find()'}({', '.join(arguments)});
}}
#endif
"""
    stock_side = rng.choice(["-DCALLEE", "-DCALLER"])
    must_fail = is_direct and stock_side == "-DCALLEE" and rows * columns > 1024

    def check(judge, program, name):
        for side in ["-DCALLEE", "-DCALLER"]:
            command = [*judge.compiler(program), name, side, "-c", "-o", side[2:]]
            judge.succeed(*(without_tessera(command) if side == stock_side else command))
        built = f"{judge.last} # Stock Clang compiles {stock_side}."
        triple = target_flags(program.target)[0]
        status, _, errors = judge.call("clang", triple, "CALLEE", "CALLER", judge.driver(triple),
                                       "-o", "program")
        if status and must_fail:
            return "refused"
        if status:
            raise Fault("does not link\n" + errors[:500])
        if not can_run(program.target):
            return "compiled"
        judge.last = built
        return judge.execute(program)

    program.check = check
    return program


FAMILIES = {"stock": (unused, 3), "linked": (linked, 2)}
