"""Matrices that reach the lowering in other forms than an operand of a statement.

They are reshaped, pass through helpers that must give them back unchanged, overlap in memory at
strides of either sign, or are too large for the stack that the program runs on.
"""
from elements import ALL, F32, F64, S32, U32
from matrix_programs import Inexact, Value, Writer

COROUTINE = """struct @_task {{ struct promise_type {{
  @_task get_return_object() {{
    return {{std::coroutine_handle<promise_type>::from_promise(*this)}}; }}
  std::suspend_always initial_suspend() {{ return {{}}; }}
  std::suspend_always final_suspend() noexcept {{ return {{}}; }}
  std::suspend_always yield_value({M} value) {{ last = value; return {{}}; }}
  void return_void() {{}}
  void unhandled_exception() {{}}
  {M} last;
}}; std::coroutine_handle<promise_type> handle; }};
static @_task @_keep({M} *from, {M} other) {{ {M} kept = *from; co_yield other; co_yield kept; }}"""

# The languages of a form, what it declares, and the body of a function that returns its `x`.
# `@` stands for the function's name, and `zero` is an integer that the compiler cannot know.
FORMS = [
    ("any", "", "return x;"),
    ("any", "", "volatile {M} v = x; return v;"),
    ("any", "", "{M} y = {{}}; for (int i = 0; i < 3 + zero; ++i) {{ {M} t = x; x = y; y = t; }}"
                " return y;"),
    ("any", "", "{M} y; for (int i = 0; i < {R}; ++i) for (int j = 0; j < {C}; ++j)"
                " y[i][j] = x[i][j + zero]; return y;"),
    ("any", "struct @_s {{ char c; {M} m[2]; }};\n"
            "__attribute__((noinline)) static struct @_s @_pass(struct @_s s) {{ return s; }}",
     "struct @_s s = {{}}; s.m[1] = x; return @_pass(s).m[1 - zero];"),
    ("any", "union @_u {{ {M} m; {T} t[{R} * {C} + 1]; struct {{ {T} t; {M} m; }} s; }};",
     "union @_u u; u.m = x; {M} y = u.m; u.s.m = y; u.t[zero] = 0; return u.s.m;"),
    ("c", "", "static _Atomic({M}) a; a = x; {M} y = __c11_atomic_load(&a, 5) * ({T})1; "
              "return zero ? a : y;"),
    ("c", "struct @_s {{ {M} m; }};\nstatic {M} @_pick(int n, ...) {{ __builtin_va_list all; "
          "__builtin_va_start(all, n); struct @_s s; do s = __builtin_va_arg(all, struct @_s); "
          "while (n--); __builtin_va_end(all); return s.m; }}",
     "struct @_s a = {{}}, b; b.m = x; return @_pick(1 + zero, a, b);"),
    ("any", "static jmp_buf @_place;\n__attribute__((noinline)) static void @_fail({T} t) "
            "{{ static volatile {T} seen; seen = t; longjmp(@_place, 1); }}",
     "{T} work[{R} * {C}]; __builtin_memcpy(work, &x, sizeof x); work[zero] = x[0][0]; "
     "{M} kept = *({M} *)work; if (setjmp(@_place)) return kept * ({T})(1 + zero); "
     "work[zero] = 50; @_fail(work[zero]); return x;"),
    ("any", "static {M} @_odd({M} *p, int n);\n"
            "__attribute__((noinline)) static {M} @_even({M} *p, int n) {{ if (!n) return *p; "
            "__attribute__((musttail)) return @_odd(p, n - 1); }}\n"
            "__attribute__((noinline)) static {M} @_odd({M} *p, int n) {{ "
            "__attribute__((musttail)) return @_even(p, n); }}",
     "return @_even(&x, 200000 + zero);"),
    ("c++", "", "try {{ if (!zero) throw x; }} catch ({M} y) {{ return y; }} return {M}();"),
    ("c++", "__attribute__((noinline)) static {M} @_fail({M} *p, int z) "
            "{{ *p = {M}(); if (!z) throw 0; return *p; }}",
     "{M} y = x, z = y; try {{ z = z + @_fail(&y, zero); }} catch (int) {{}} return z;"),
    ("c++",
     "struct @_s {{ virtual {M} pick(float, {M} a, int n, {M} b) {{ return n ? a : b; }} }};",
     "static @_s s; @_s *volatile p = &s; return p->pick(1, {M}(), zero, x);"),
    ("c++20", COROUTINE,
     "auto h = @_keep(&x, {M}()).handle; h(); x = h.promise().last; h(); "
     "{M} y = h.promise().last; h.destroy(); return y;"),
]

SMALL_STACK = """static void *on_small_stack(void *p) {{ char *m = (char *)p; {} return 0; }}"""
START_THREAD = """pthread_attr_t a; pthread_t t; pthread_attr_init(&a);
  pthread_attr_setstacksize(&a, 256 << 10); pthread_attr_setguardsize(&a, 16 << 20);
  pthread_create(&t, &a, on_small_stack, m); pthread_join(t, 0);"""


class FormWriter(Writer):
    def __init__(self, rng, is_large):
        super().__init__(rng, gpu_share=0)
        self.is_large = is_large
        self.arenas = {}
        program = self.program
        if is_large:
            self.sizes = rng.choice([[rng.randint(100, 150)], [128, rng.randint(129, 160)],
                                     [rng.randint(500, 1000), rng.randint(20, 60)]])
        elif rng.random() < 0.3:
            self.sizes[0] = rng.choice([12, 24, 32, 33, 48, 65])
        self.languages = {"any", "c" if program.is_c else "c++"}
        program.head += ["#include <pthread.h>", "#include <setjmp.h>"]
        if {"-std=c++20", "-std=c++26"} & set(program.flags):
            self.languages.add("c++20")
            program.head.append("#include <coroutine>")
        program.head.append("static volatile int zero;")
        program.libraries += ["-latomic", "-lstdc++"]

    def multiply_add(self, text, a, b, c):
        if len(a.rows) * len(b.rows) * len(b.rows[0]) > 4e6:
            raise Inexact  # The reference would take too long.
        return super().multiply_add(text, a, b, c)

    def array(self, element, count, small=False):
        if count > 70000 or len(self.program.memory.input) > 3e6:
            raise Inexact
        return super().array(element, count, small)

    def arena(self, element, span):
        """An array that many matrices share, and a place in it for `span` elements."""
        array = self.arenas.get(element)
        if array is None or len(array.values) < span:
            array = self.arenas[element] = self.array(element, span + span // 4 + 3)
        return array, self.rng.randint(0, len(array.values) - span)

    def place(self, element, rows, columns, small=False):
        if small or self.rng.random() < 0.5:
            return super().place(element, rows, columns, small)
        array, first = self.arena(element, rows * columns)
        indices = [[first + (r * columns + c if self.by_rows else c * rows + r)
                    for c in range(columns)] for r in range(rows)]
        return (f"(*({self.type(element, rows, columns)} *)({array.pointer} + {first}))", array,
                indices)

    def strided(self, element, rows, columns):
        stride = rows + self.rng.choice([0, 0, 1, 5])
        array, first = self.arena(element, (columns - 1) * stride + rows)
        if self.rng.random() < 0.6:
            first, stride = first + (columns - 1) * stride, -stride
        return (f"({array.pointer} + {first})", self.number(stride), array,
                [[first + c * stride + r for c in range(columns)] for r in range(rows)])

    def hide(self, call):
        # These places have variables of their own.
        return call if self.is_large else super().hide(call)

    def accumulation(self, element, rows, columns):
        if self.is_large:
            return self.expression(element, rows, columns, 1)
        return super().accumulation(element, rows, columns)

    def helper(self, result, parameter, declarations, body):
        """Defines a function, and returns a way to call it."""
        name = f"f{len(self.program.head)}"
        linkage = self.rng.choice(["", "static ", "static __attribute__((noinline)) ",
                                   "__attribute__((weak)) "])
        self.program.head += [declarations.replace("@", name),
                              f"{linkage}{result} {name}({parameter}) {{ "
                              f"{body.replace('@', name)} }}"]
        return f"(zero ? 0 : {name})" if self.rng.random() < 0.15 else name

    def passed(self, value):
        rows, columns = len(value.rows), len(value.rows[0])
        matrix = self.type(value.element, rows, columns)
        _, *texts = self.rng.choice([form for form in FORMS if form[0] in self.languages])
        texts = [text.format(M=matrix, T=value.element.name, R=rows, C=columns) for text in texts]
        call = self.helper(matrix, f"{matrix} x", *texts)
        return Value(f"{call}({value.text})", value.element, value.rows)

    def reshaped(self, element, rows, columns, depth):
        count = rows * columns
        height = self.rng.choice([columns] * 3 + [d for d in range(1, 71) if count % d == 0])
        value = self.expression(element, height, count // height, depth)
        old, new = self.type(element, height, count // height), self.type(element, rows, columns)
        text = self.rng.choice([
            f"({{ {old} a = {value.text}; {new} b; __builtin_memcpy(&b, &a, sizeof b); b; }})",
            f"({{ union {{ {old} a; {new} b; }} u; u.a = {value.text}; u.b; }})",
            f"({{ {old} a = {value.text}; *({new} *)&a; }})"])
        flat = [x for line in (value.rows if self.by_rows else zip(*value.rows)) for x in line]
        return Value(text, element, [[flat[r * columns + c if self.by_rows else c * rows + r]
                                      for c in range(columns)] for r in range(rows)])

    def returned(self, element, rows, columns):
        """The result of a call, for which the caller has no variable."""
        text, array, indices = self.place(element, rows, columns)
        matrix = self.type(element, rows, columns)
        call = self.helper(matrix, f"{matrix} *p", "", "return *p;")
        return Value(f"{call}(&{text})", element,
                     [[array.values[i] for i in line] for line in indices])

    def expression(self, element, rows, columns, depth):
        kind = self.rng.choice(["plain"] * 5 + ["choice"] + (
            ["returned"] if self.is_large else ["passed", "passed", "reshaped"]))
        if kind == "reshaped":
            return self.reshaped(element, rows, columns, self.rng.choice([depth, 1]))
        if kind == "returned":
            return self.returned(element, rows, columns)
        value = super().expression(element, rows, columns, depth)
        if kind == "choice":
            other = super().expression(element, rows, columns, min(depth, 1))
            value.text = f"(zero ? {other.text} : {value.text})"
        return self.passed(value) if kind == "passed" else value


def forms(rng):
    is_large = rng.random() < 0.15
    while True:
        writer = FormWriter(rng, is_large)
        element = rng.choice([F32, F64, S32, U32] * 4 + ALL)
        try:
            for _ in range(rng.choice([1, 1, 2, 3])):
                writer.statement(element)
        except (Inexact, RecursionError):
            continue
        program = writer.program
        if len(program.source()) > 9000:
            continue
        if is_large:
            program.head.append(SMALL_STACK.format("\n  ".join(program.body)))
            program.body = [START_THREAD]
        return program


FAMILIES = {"matrix-form": (forms, 10)}
