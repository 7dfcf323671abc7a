"""Programs of <tessera/image.h>, on images whose texels the reference knows."""
from math import prod

from elements import BF16, F16, F32
from program import AMD, BAD, NVIDIA, X86, start

WITHOUT_IMAGES = ["gfx942", "gfx950", "gfx1250"]
WITH_IMAGES = [gpu for gpu in AMD if gpu not in WITHOUT_IMAGES + ["gfx90a"]]
# The sizes along each coordinate, and whether the last is a layer.
SHAPES = [([5], False), ([5, 3], False), ([4, 3, 2], False), ([5, 2], True), ([4, 3, 2], True)]


class Writer:
    def __init__(self, rng, gpus):
        self.rng = rng
        self.program = program = start(rng, 1, gpus)
        self.sizes, self.is_array = rng.choice(SHAPES)
        self.texels = program.memory.add(
            F32, [rng.randint(-99, 99) / 2 for _ in range(4 * prod(self.sizes))]).values[:]
        program.parameters = "char *m, __hip_texture *texture, __hip_surface *surface"
        program.head += ["#include <tessera/image.h>", "using namespace tessera::image;",
                         "struct __hip_texture; struct __hip_surface;"]

    def texel(self, place):
        """Where the texel at `place` starts."""
        return 4 * sum(x * prod(self.sizes[:axis]) for axis, x in enumerate(place))

    def access(self):
        rng, body = self.rng, self.program.body
        element, channels = rng.choice([F16, F16, BF16, F32]), rng.randint(1, 4)
        axes = len(self.sizes) - self.is_array
        kind = "kind::array" if self.is_array else "kind::plain"
        verb = rng.choice(["load", "load_level", "sample", "sample_level", "sample_grad"] +
                          ["gather4"] * (axes == 2))
        place = [rng.randrange(size - (verb == "gather4")) for size in self.sizes]
        values = self.texels[self.texel(place):][:channels]
        offset = 1.0 if verb == "gather4" else 0.5 if verb.startswith("sample") else 0
        arguments = [x + offset if axis < axes else x
                     for axis, x in enumerate(place)]
        arguments += [0] * (verb.endswith("level") + 2 * axes * verb.endswith("grad"))
        if verb == "gather4":
            channels, channel, (i, j, *layer) = 4, rng.randrange(4), place
            kind = f"{channel}, {kind}"
            values = [self.texels[self.texel([i + x, j + y, *layer]) + channel]
                      for x, y in [(0, 1), (1, 1), (1, 0), (0, 0)]]
        result = self.program.memory.add(F32, [0] * channels)
        used = rng.sample(range(channels), rng.randint(1, channels))
        for index in used:
            result.values[index] = values[index]
        body.append(f"{{ auto t = {verb}<texel<{element.name}, {channels}>, {kind}>(texture, "
                    f"{', '.join(map(str, arguments))}); " +
                    "".join(f"{result.pointer}[{index}] = t[{index}]; " for index in used) + "}")

    def store(self):
        place = [self.rng.randrange(size) for size in self.sizes]
        values = [self.rng.randint(-99, 99) for _ in range(4)]
        element = self.rng.choice([F16, BF16, F32])
        source = self.program.memory.add(element, values, alignment=16)
        self.program.body.append(
            f"store<kind::{'array' if self.is_array else 'plain'}>(surface, "
            f"*(texel<{element.name}, 4> *){source.pointer}, {', '.join(map(str, place))});")
        self.texels[self.texel(place):self.texel(place) + 4] = values


def well_formed(rng):
    writer = Writer(rng, WITH_IMAGES)
    for _ in range(rng.randint(1, 4)):
        writer.access() if rng.random() < 0.75 else writer.store()
    program = writer.program
    if rng.random() < 0.7:
        program.verdict = "compiles"
        return program
    width, *more = writer.sizes
    extent = [width, 0, *more] if writer.is_array and len(more) == 1 else [width, *more, 0, 0][:3]
    program.head += ['#include "images.h"', f"#define IMAGE {{{str(extent)[1:-1]}}}, "
                     f"{int(writer.is_array)}"]
    return program


def ill_formed(rng):
    has_images = rng.random() < 0.7
    writer = Writer(rng, WITH_IMAGES if has_images else WITHOUT_IMAGES + NVIDIA + X86[:2])
    if has_images:
        writer.program.body.append(rng.choice([
            "load<int>(texture, 1);", "load<texel<float, 5>>(texture, 1);", "load<float>(texture);",
            "load<float>(texture, 1, 2, 3, 4);", "load<float>(texture, 0.5f);",
            "load<float>(m, 1);", "__builtin_image_load(0.0f, m, texture);",
            "store(texture, 1.0f, 1);", "store(surface, 1.0, 1);", "sample<float>(surface, 1.0f);",
            "gather4<texel<float, 4>, 4>(texture, 1, 1);", "gather4<float, 0>(texture, 1, 1);",
            '__builtin_image_load(0.0f, "4d", texture, 1);',
            "__builtin_image_store();", "__builtin_image_sample();",
            "__builtin_amdgcn_image_load_2d_v4f16_i32"
            f"({rng.choice([0, 16, -1])}, 1, 1, *(__amdgpu_texture_t *)m, 0, 0);"]))
    else:
        writer.access()
    writer.program.body[-1] += BAD
    writer.program.verdict = "refused"
    return writer.program


FAMILIES = {"image": (well_formed, 3), "bad-image": (ill_formed, 5)}
