"""Runs the installed tessera_torch against torch.matmul, on the CPU and on any GPU."""
import itertools
import random
import unittest

import torch
from tessera_torch import matmul

HALVES = [torch.float16, torch.bfloat16]
CASES = [("cpu", dtype) for dtype in [*HALVES, torch.float32, torch.float64]]
if torch.cuda.is_available():
    CASES += [("cuda", dtype) for dtype in HALVES]

# Each gives a tensor of `shape` from `make`, with other strides.
LAYOUTS = {
    "contiguous": lambda make, *shape: make(*shape),
    "transposed": lambda make, *shape: make(*shape[:-2], shape[-1], shape[-2]).mT,
    "padded": lambda make, *shape: make(*shape[:-1], shape[-1] + 3)[..., 1:-2],
    "stepped": lambda make, *shape: make(*shape[:-2], 2 * shape[-2], 3 * shape[-1])[..., ::2, ::3],
    "repeated": lambda make, *shape: make(1, shape[-1]).expand(shape),
    "interleaved": lambda make, *shape: make(*shape[::-1]).permute(*range(len(shape))[::-1]),
}


class Matmul(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(1)
        torch.set_num_threads(3)

    def assert_product(self, a, b):
        """Allows a sum in float, or double, in any order, and one rounding of the result."""
        got, exact = matmul(a, b), torch.matmul(a.double(), b.double())
        self.assertEqual((got.shape, got.dtype, got.device), (exact.shape, a.dtype, a.device))
        info = torch.finfo(a.dtype)
        summing = min(info.eps, torch.finfo(torch.float32).eps) * a.shape[-1]
        bound = (summing * torch.matmul(a.double().abs(), b.double().abs())
                 + info.eps * (exact.abs() + info.tiny))
        self.assertTrue(((got.double() - exact).abs() <= bound).all())

    def test_strides(self):
        pick = random.Random(1)
        batches = [((), ()), ((3,), (3,)), ((2,), ()), ((), (2,)), ((1,), (4,))]
        for (device, dtype), left, right in itertools.product(CASES, LAYOUTS, LAYOUTS):
            m, n, k = (pick.choice([1, 2, pick.randint(3, 40), pick.randint(41, 200)])
                       for _ in range(3))
            first, second = pick.choice(batches)

            def make(*shape):
                return torch.randn(shape, device=device).to(dtype)
            with self.subTest(device=device, dtype=dtype, a=left, b=right, shape=(m, n, k)):
                self.assert_product(LAYOUTS[left](make, *first, m, k),
                                    LAYOUTS[right](make, *second, k, n))

    def test_threads_split_a_batch(self):
        self.assert_product(torch.randn(2, 151, 300), torch.randn(2, 300, 170))

    def test_empty(self):
        for (device, dtype), (batches, m, n, k) in itertools.product(
                CASES, [(2, 0, 3, 4), (2, 3, 0, 4), (2, 3, 4, 0), (0, 2, 3, 4)]):
            self.assert_product(torch.ones(batches, m, k, device=device, dtype=dtype),
                                torch.ones(k, n, device=device, dtype=dtype))

    def test_errors(self):
        ones = torch.ones
        for a, b, message in [
            (ones(2, 3), ones(4, 5), "a 2x3 by a 4x5 matrix"),
            (ones(2, 2, 3), ones(3, 3, 5), "batches of 2 and 3"),
            (ones(3), ones(3, 5), "2 or 3 dimensions, not 1"),
            (ones(2, 3), ones(1, 1, 3, 5), "2 or 3 dimensions, not 4"),
            (ones(2, 3), ones(3, 5).double(), "one dtype, not Float and Double"),
            (ones(2, 3).int(), ones(3, 5).int(), "or Double, not Int"),
            (ones(0, 3).cfloat(), ones(3, 5).cfloat(), "or Double, not ComplexFloat"),
            (ones(2, 3), ones(3, 5, device="meta"), "one device"),
            (ones(2, 3).to_sparse(), ones(3, 5), "SparseCPU"),
            ([[1.0]], ones(1, 5), "Tensor"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(RuntimeError, message):
                matmul(a, b)

    def test_gradients_and_tracing(self):
        a = torch.randn(2, 4, 3, dtype=torch.float64).mT.requires_grad_()
        b = torch.randn(4, 5, dtype=torch.float64, requires_grad=True)
        self.assertTrue(torch.autograd.gradcheck(matmul, (a, b)))
        torch.library.opcheck(torch.ops.tessera.matmul.default, (a, b))
        traced = torch.compile(matmul, backend="aot_eager", fullgraph=True)
        torch.testing.assert_close(traced(a, b), torch.matmul(a, b))

    @unittest.skipUnless(torch.cuda.is_available(), "no GPU")
    def test_current_stream(self):
        with torch.cuda.stream(torch.cuda.Stream()):
            a = torch.zeros(256, 256, device="cuda", dtype=torch.float16)
            torch.cuda._sleep(10**8)
            a.normal_()
            self.assert_product(a, a)
        with self.assertRaisesRegex(RuntimeError, "one device"):
            matmul(a, a.cpu())


unittest.main()
