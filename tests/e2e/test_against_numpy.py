"""Matmul and the high-level functions, in a whole program, against NumPy and SciPy."""

import os
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from scipy import special

SOURCE = Path(__file__).parent / "programs/library.asc"

# For each function: its reference, and the range of its inputs.
FUNCTIONS = {
    "Acos": (np.arccos, -1, 1),
    "Acosh": (np.arccosh, 1, 1000),
    "Asin": (np.arcsin, -1, 1),
    "Asinh": (np.arcsinh, -1000, 1000),
    "Atan": (np.arctan, -100, 100),
    "Atanh": (np.arctanh, -0.99, 0.99),
    "Ceil": (np.ceil, -50, 50),
    "Cos": (np.cos, -100, 100),
    "Cosh": (np.cosh, -10, 10),
    "Digamma": (special.digamma, 0.01, 50),
    "Erf": (special.erf, -4, 4),
    "Erfc": (special.erfc, -4, 4),
    "Floor": (np.floor, -50, 50),
    "Frac": (lambda x: x - np.trunc(x), -50, 50),
    "Gelu": (lambda x: x / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))), -5, 5),
    "Lgamma": (special.gammaln, 0.01, 50),
    "Log": (np.log, 0.001, 1000),
    "Log10": (np.log10, 0.001, 1000),
    "Log2": (np.log2, 0.001, 1000),
    "Round": (np.rint, -50, 50),
    "Sigmoid": (special.expit, -10, 10),
    "Sign": (np.sign, -1, 1),
    "Silu": (lambda x: x * special.expit(x), -8, 8),
    "Sin": (np.sin, -100, 100),
    "Sinh": (np.sinh, -10, 10),
    "Tan": (np.tan, -1.5, 1.5),
    "Tanh": (np.tanh, -6, 6),
    "Trunc": (np.trunc, -50, 50),
}
# The manual's accuracy standard, both relative and absolute.
TOLERANCES = {"float16": 1e-3, "float32": 1e-4}


@pytest.fixture(scope="module")
def library(build, tmp_path_factory):
    program = tmp_path_factory.mktemp("library") / "library"
    environment = os.environ | {"ASCSIM_CACHE": str(build / "test-cache")}
    subprocess.run([build / "bin/ascsim", "cc", SOURCE, "-o", program], env=environment, check=True)

    def call(arguments, inputs, dtype):
        data = b"".join(array.tobytes() for array in inputs)
        done = subprocess.run(
            [program, *map(str, arguments)], input=data, capture_output=True, check=False
        )
        assert (done.returncode, done.stderr.decode()) == (0, "")
        return np.frombuffer(done.stdout, dtype)

    return call


@pytest.mark.parametrize("dtype", [np.int8, np.float16, ml_dtypes.bfloat16, np.float32])
def test_matmul_of_ragged_and_transposed_shapes(library, dtype):
    random = np.random.default_rng(4)
    for trial in range(24):
        m, n, k = random.integers(1, 20 if trial % 3 == 0 else 400, 3)
        flip_a, flip_b = trial & 1, trial >> 1 & 1
        exact = dtype == np.int8
        a, b = (
            (random.integers(-128, 128, shape) if exact else random.normal(size=shape)).astype(
                dtype
            )
            for shape in ((m, k), (k, n))
        )
        got = library(
            ["matmul", np.dtype(dtype).name, m, n, k, flip_a, flip_b],
            [a.T if flip_a else a, b.T if flip_b else b],
            np.int32 if exact else np.float32,
        )
        expected = a.astype(np.float64) @ b.astype(np.float64)
        np.testing.assert_allclose(got.reshape(m, n), expected, rtol=0, atol=0 if exact else 2e-4)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_an_element_wise_function(library, name, dtype):
    reference, low, high = FUNCTIONS[name]
    x = np.append(np.random.default_rng(5).uniform(low, high, 1001), [low, high]).astype(dtype)
    got = library([name, dtype, 1, x.size], [x], dtype)
    tolerance = TOLERANCES[dtype]
    np.testing.assert_allclose(got, reference(x.astype(np.float64)), rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("shape", [(1, 1), (7, 13), (3, 1000)])
def test_softmax(library, shape, dtype):
    x = np.random.default_rng(6).normal(300, 5, shape).astype(dtype)
    got = library(["SoftMax", dtype, *shape], [x], dtype).reshape(shape)
    expected = special.softmax(x.astype(np.float64), axis=1)
    np.testing.assert_allclose(got, expected, rtol=TOLERANCES[dtype], atol=1e-7)
