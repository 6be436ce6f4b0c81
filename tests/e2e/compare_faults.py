"""Seeded faults with known causes, made with NumPy alone.

`python tests/e2e/compare_faults.py ASCSIM SEED COUNT` prints how many get the right cause.
"""

import json
import math
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import ml_dtypes
import numpy as np

BF16 = np.dtype(ml_dtypes.bfloat16)
FLOATS = ["float32", "float16", BF16]
ANY = [*FLOATS, "float32", "float16", "int32", "int16", "int8"]
FAULTS = []


def fault(cause):
    def register(make):
        FAULTS.append((cause, make))
        return make

    return register


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def some_shape(rng, rank=None):
    rank = rank or pick(rng, [1, 2, 2, 3, 4])
    low, high = {1: (300, 9000), 2: (17, 130), 3: (6, 34), 4: (3, 20)}[rank]
    return tuple(int(size) for size in rng.integers(low, high, rank))


def draw(rng, shape=None, dtypes=ANY, kinds=("uniform", "normal", "positive", "relu", "lognormal")):
    shape = shape or some_shape(rng)
    dtype = np.dtype(pick(rng, dtypes))
    values = {
        "uniform": rng.uniform(-2, 2, shape),
        "normal": rng.normal(0, 1, shape),
        "positive": rng.uniform(1, 10, shape),
        "relu": np.maximum(rng.normal(0, 1, shape), 0),
        "lognormal": np.minimum(rng.lognormal(0, 1, shape), 10),
    }[pick(rng, kinds)]
    return (values * pick(rng, [3, 12] if dtype.kind == "i" else [0.5, 1, 40])).astype(dtype)


def spoil(rng, expected, where):
    """Leaves zeros, NaN or stale data at `where`."""
    fills = [np.zeros_like(expected), rng.permutation(expected.ravel()).reshape(expected.shape)]
    if expected.dtype.kind != "i":
        fills.append(np.full_like(expected, np.nan))
    return np.where(where.reshape(expected.shape), pick(rng, fills), expected), expected


def split(tensor, axis, size):
    padding = [(0, -n % size if i == axis else 0) for i, n in enumerate(tensor.shape)]
    shape = tensor.shape
    return np.pad(tensor, padding).reshape(*shape[:axis], -1, size, *shape[axis + 1 :])


@fault("layout")
def five_hd(rng):
    expected = draw(rng, some_shape(rng, 4))
    got = split(expected, 1, 32 // expected.itemsize).transpose(0, 1, 3, 4, 2)
    return pick(rng, [got, got.ravel()]), expected


@fault("layout")
def fractal(rng):
    expected = draw(rng, pick(rng, [some_shape(rng, 2), (64, 96)]))
    tiles = split(split(expected, 1, pick(rng, [32 // expected.itemsize, 16])), 0, 16)
    got = tiles.transpose(pick(rng, [(2, 0, 1, 3), (0, 2, 1, 3)]))
    return (got.reshape(expected.shape) if got.size == expected.size else got), expected


@fault("layout")
def transposed(rng):
    expected = draw(rng, some_shape(rng, pick(rng, [2, 3, 4])))
    got = np.moveaxis(expected, rng.integers(expected.ndim - 1), -1)
    return pick(rng, [got, got.reshape(expected.shape)]), expected


@fault("dtype")
def reinterpreted(rng):
    true, read = pick(
        rng,
        [
            (BF16, "float16"),
            ("float16", BF16),
            ("float16", "int16"),
            ("float32", "int32"),
            ("int32", "float32"),
            ("float32", "float16"),
            ("float16", "uint8"),
        ],
    )
    expected = draw(rng, dtypes=[true])
    return expected.view(read), expected


@fault("dtype")
def halves_in_a_float_buffer(rng):
    expected = draw(rng, dtypes=["float32"])
    got = np.zeros_like(expected)
    got.reshape(-1).view("float16")[: expected.size] = expected.ravel()
    return got, expected


@fault("overflow")
def beyond_half(rng):
    expected = rng.normal(0, pick(rng, [3e4, 1e5]), some_shape(rng)).astype("float32")
    got = pick(rng, [expected, np.clip(expected, -65504, 65504)]).astype("float16")
    return got.astype(pick(rng, ["float16", "float32"])), expected


@fault("overflow")
def beyond_integer(rng):
    narrow = np.iinfo(pick(rng, ["int8", "int16"]))
    expected = rng.normal(0, narrow.max * 0.7, some_shape(rng)).astype("int32")
    got = pick(rng, [expected, np.clip(expected, narrow.min, narrow.max)]).astype(narrow.dtype)
    return got.astype(pick(rng, [narrow.dtype, "int32"])), expected


@fault("overflow")
def square_in_half(rng):
    x = rng.uniform(1, 400, some_shape(rng)).astype("float16")
    return np.sqrt(x * x), x


@fault("precision")
def rounded(rng):
    expected = rng.normal(0, 100, some_shape(rng)).astype("float32")
    narrow = pick(rng, ["float16", BF16, ml_dtypes.float8_e5m2])
    truncated = (expected.view("uint32") & 0xFFFF0000).view("float32")
    return pick(rng, [expected.astype(narrow).astype("float32")] * 3 + [truncated]), expected


@fault("precision")
def computed_narrow(rng):
    x, y, z = rng.normal(0, 3, (3, *some_shape(rng))).astype("float32")
    narrow = pick(rng, ["float16", BF16])
    got = x.astype(narrow) * y.astype(narrow) + z.astype(narrow)
    return got.astype("float32"), x * y + z


@fault("tail")
def last_tile(rng):
    tile = pick(rng, [16, 64, 256])
    count = tile * int(rng.integers(20, 60)) + int(rng.integers(8, tile))
    return spoil(rng, draw(rng, (count,)), np.arange(count) >= count // tile * tile)


@fault("tail")
def row_ends(rng):
    rows, row = int(rng.integers(12, 80)), 16 * int(rng.integers(1, 9)) + int(rng.integers(1, 16))
    return spoil(rng, draw(rng, (rows, row)), np.arange(rows * row) % row >= row // 16 * 16)


@fault("block")
def one_core(rng):
    cores, share = pick(rng, [2, 4, 8, 8, 20, 40]), pick(rng, [128, 200, 256, 1024])
    shape = pick(rng, [(cores * share,), (cores, share), (cores * 4, share // 4)])
    core = pick(rng, [0, cores - 1, rng.integers(cores)])
    return spoil(rng, draw(rng, shape), np.arange(cores * share) // share == core)


@fault("block")
def stripes(rng):
    period = pick(rng, [16, 48, 64, 100, 256])
    count = period * int(rng.integers(12, 50))
    length = pick(rng, [period // 2, period // 4, 8])
    where = (np.arange(count) + rng.integers(period)) % period < length
    return spoil(rng, draw(rng, (count,)), where)


@fault("block")
def one_tile_of_a_matrix(rng):
    where = np.zeros((96, 128), bool)
    top, left = 32 * rng.integers(3), 32 * rng.integers(4)
    where[top : top + 32, left : left + 32] = True
    return spoil(rng, draw(rng, where.shape), where)


@fault("shift")
def shifted(rng):
    expected = draw(rng, pick(rng, [(3000,), (40, 64), (4, 9, 50)]))
    distance = pick(rng, [1, 3, 8, 16, 128]) * pick(rng, [1, -1])
    got = np.roll(expected.ravel(), distance)
    end = slice(distance) if distance > 0 else slice(distance, None)
    got[end] = pick(rng, [got[end], 0, 77])
    return got.reshape(expected.shape), expected


@fault("shift")
def rows_rotated(rng):
    expected = draw(rng, some_shape(rng, 2))
    return np.roll(expected, pick(rng, [1, -2, 8]), axis=1), expected


@fault("scale")
def scaled(rng):
    expected = draw(rng, dtypes=[*FLOATS, "int32"])
    factors = [2, -1, 8] + ([] if expected.dtype.kind == "i" else [0.5, 0.125, 1.3, 1 / math.e])
    return (expected.astype("float64") * pick(rng, factors)).astype(expected.dtype), expected


@fault("unknown")
def scattered(rng):
    expected = draw(rng)
    count = pick(rng, [2, 5, expected.size // 50, expected.size // 3])
    return spoil(rng, expected, rng.permutation(expected.size) < count)


@fault("unknown")
def flipped_bits(rng):
    expected = draw(rng)
    got = expected.copy()
    data = got.reshape(-1).view("uint8")
    data[rng.integers(data.size, size=pick(rng, [1, 3, 40]))] ^= 1 << int(rng.integers(8))
    return got, expected


@fault("unknown")
def unrelated(rng):
    expected = draw(rng)
    return pick(rng, [rng.permutation(expected.ravel()), draw(rng, expected.shape)]), expected


@fault("unknown")
def noise(rng):
    expected = draw(rng)
    exact = expected.astype("float64")
    got = exact + rng.normal(0, exact.std() * pick(rng, [0.003, 0.03, 0.3]), exact.shape)
    return got.astype(expected.dtype), expected


FORMULAS = [
    np.tanh,
    np.abs,
    np.square,
    np.floor,
    lambda x: x + 1,
    lambda x: 2 * x + 1,
    lambda x: np.maximum(x, 0),
    lambda x: np.minimum(x, 1),
    lambda x: np.where(x < 0, x / 10, x),
    lambda x: x / (1 + np.exp(-x)),
]


@fault("unknown")
def wrong_formula(rng):
    expected = draw(rng, kinds=("uniform", "normal"))
    return pick(rng, FORMULAS)(expected.astype("float64")).astype(expected.dtype), expected


@fault("unknown")
def wrong_formula_on_ordered_data(rng):
    count = pick(rng, [512, 1000, 4096])
    x = pick(
        rng,
        [
            np.linspace(-4, 4, count),
            np.sin(np.arange(count) * np.pi / 32) * 3,
            np.arange(count) % 64 - 20.0,
        ],
    )
    dtype = pick(rng, FLOATS)
    return pick(rng, FORMULAS)(x).astype(dtype), x.astype(dtype)


@fault("unknown")
def constants(rng):
    expected = np.full(some_shape(rng), pick(rng, [0, 1, 3, 64]), pick(rng, ANY))
    return np.full_like(expected, pick(rng, [0, 2, 6, -1])), expected


@fault("unknown")
def tiny(rng):
    shape = pick(rng, [(1,), (2,), (4,), (2, 2), (2, 3), (8,)])
    return rng.integers(0, 4, (2, *shape)).astype(pick(rng, ANY))


@fault("unknown")
def never_written(rng):
    expected = draw(rng)
    return np.zeros_like(expected), expected


def save(path, tensor):
    """NumPy cannot name bfloat16 in a file, so that takes an option."""
    np.save(path, np.ascontiguousarray(tensor))
    return ["--dtype", "bfloat16"] if tensor.dtype == BF16 else []


def diagnose_faults(program, folder, seed, count):
    """Yields (name, cause due, report) for `count` faults that the comparison notices."""
    number = 0
    while count > 0:
        cause, make = FAULTS[number % len(FAULTS)]
        with np.errstate(all="ignore"):
            got, expected = make(np.random.default_rng([seed, number]))
        files = [folder / "got.npy", folder / "expected.npy"]
        options = save(files[0], got) + save(files[1], expected)
        done = subprocess.run(
            [program, "compare", *files, "--json", *options], capture_output=True, check=False
        )
        assert done.returncode in (0, 1), done.stderr
        if done.returncode == 1:
            count -= 1
            yield f"{make.__name__} {number}", cause, json.loads(done.stdout)
        number += 1


def main(program, seed, count):
    total, right = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for name, cause, report in diagnose_faults(program, Path(folder), int(seed), int(count)):
            total[cause] += 1
            right[cause] += report["cause"] == cause
            if report["cause"] != cause:
                print(name, report["got"], report["mismatches"], report["diagnosis"])
    print(*(f"{cause} {right[cause]}/{total[cause]}" for cause in total), sep=", ")
    print(f"right: {right.total()} of {total.total()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
