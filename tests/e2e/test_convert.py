"""Conversions against NumPy recipes, through the Python package and the command."""

import importlib
import math
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

# Each with its C0.
DTYPES = {
    ml_dtypes.int4: 64,
    np.int8: 32,
    np.float16: 16,
    ml_dtypes.bfloat16: 16,
    np.float32: 8,
    np.int64: 4,
}


@pytest.fixture(scope="module")
def package(build):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(build / "lib/ascsim/python")
        return importlib.import_module("ascsim")


def split(array, axis, block):
    """Pad an axis to whole blocks, and make it two axes."""
    axis %= array.ndim
    blocks = math.ceil(array.shape[axis] / block)
    widths = [(0, 0)] * array.ndim
    widths[axis] = (0, blocks * block - array.shape[axis])
    shape = (*array.shape[:axis], blocks, block, *array.shape[axis + 1 :])
    return np.pad(array, widths).reshape(shape)


def fractal_z(x, c0):
    blocks = split(split(x, 1, c0), 0, 16).transpose(2, 4, 5, 0, 1, 3)
    return blocks.reshape(-1, *blocks.shape[-3:])


def fractal_z_3d(x, c0):
    blocks = split(split(x, 1, c0), 0, 16).transpose(4, 2, 5, 6, 0, 1, 3)
    return blocks.reshape(-1, *blocks.shape[-3:])


def tiles(x, rows, columns, order):
    return np.einsum(f"...RrCc->...{order}", split(split(x, -2, rows), -1, columns))


# Each format: the plain one that it is made from, the largest sizes to try, and the recipe.
IMAGE, VOLUME, MATRIX = (35, 80, 5, 7), (20, 70, 3, 3, 7), (3, 300, 150)
RECIPES = {
    "NHWC": ("NCHW", IMAGE, lambda x, c0: x.transpose(0, 2, 3, 1)),
    "HWCN": ("NCHW", IMAGE, lambda x, c0: x.transpose(2, 3, 1, 0)),
    "CHWN": ("NCHW", IMAGE, lambda x, c0: x.transpose(1, 2, 3, 0)),
    "NDHWC": ("NCDHW", VOLUME, lambda x, c0: x.transpose(0, 2, 3, 4, 1)),
    "DHWCN": ("NCDHW", VOLUME, lambda x, c0: x.transpose(2, 3, 4, 1, 0)),
    "DHWNC": ("NCDHW", VOLUME, lambda x, c0: x.transpose(2, 3, 4, 0, 1)),
    "NC1HWC0": ("NCHW", (3, 80, 25, 25), lambda x, c0: split(x, 1, c0).transpose(0, 1, 3, 4, 2)),
    "NC1HWC0_C04": ("NCHW", IMAGE, lambda x, c0: split(x, 1, 4).transpose(0, 1, 3, 4, 2)),
    "NDC1HWC0": ("NCDHW", VOLUME, lambda x, c0: split(x, 1, c0).transpose(0, 3, 1, 4, 5, 2)),
    "FRACTAL_Z": ("NCHW", IMAGE, fractal_z),
    "FRACTAL_Z_3D": ("NCDHW", VOLUME, fractal_z_3d),
    "FRACTAL_NZ": ("ND", MATRIX, lambda x, c0: tiles(x, 16, c0, "CRrc")),
    "FRACTAL_NZ_C0_2": ("ND", MATRIX, lambda x, c0: tiles(x, 16, 2, "CRrc")),
    "FRACTAL_ZZ": ("ND", MATRIX, lambda x, c0: tiles(x, 16, c0, "RCrc")),
    "FRACTAL_ZN": ("ND", MATRIX[1:], lambda x, c0: tiles(x, c0, 16, "RCcr")),
}


def ragged(random, largest, dtype):
    """No element is zero, so none can pass for padding."""
    shape = [random.choice([1, size, *random.integers(1, size + 1, 4)]) for size in largest]
    return random.integers(1, 8 if dtype is ml_dtypes.int4 else 128, shape).astype(dtype)


def assert_same(got, expected):
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    assert got.tobytes() == expected.tobytes()


@pytest.mark.parametrize("name", RECIPES)
def test_format_follows_its_recipe_and_round_trips(package, name):
    plain, largest, recipe = RECIPES[name]
    random = np.random.default_rng(list(name.encode()))
    for dtype, c0 in [*DTYPES.items()] * 6:
        x = ragged(random, largest, dtype)
        stored = package.convert(x, plain, name)
        assert_same(stored, recipe(x, c0))
        shape = stored.shape if name.isalpha() else x.shape
        assert_same(package.convert(stored.ravel(), name, plain, shape=shape), x)


def test_any_two_formats_meet(package):
    x = ragged(np.random.default_rng(1), IMAGE, np.float16)
    nhwc, five, weights = (RECIPES[name][2](x, 16) for name in ("NHWC", "NC1HWC0", "FRACTAL_Z"))
    assert_same(package.convert(nhwc, "NHWC", "5hd"), five)
    assert_same(package.convert(five, "NC1HWC0", "NHWC", shape=nhwc.shape), nhwc)
    assert_same(package.convert(five, "NC1HWC0", "FRACTAL_Z", shape=x.shape), weights)
    assert_same(package.convert(x.transpose(2, 3, 1, 0), "HWCN", "FRACTAL_Z"), weights)
    assert_same(package.convert(nhwc, "NHWC", "NZ"), tiles(nhwc, 16, 16, "CRrc"))
    padded = split(x, 1, 16).reshape(len(x), -1, *x.shape[2:])
    assert_same(package.convert(five, "NC1HWC0", "NCHW"), padded)


@pytest.mark.parametrize(
    ("name", "shape", "stored"),
    [
        ("NCHW", (20,), (1, 2, 1, 1, 16)),
        ("NCHW", (20, 3), (1, 2, 3, 1, 16)),
        ("NHWC", (20, 3), (1, 1, 20, 3, 16)),
        ("HWCN", (5, 20, 3), (3, 2, 1, 5, 16)),
        ("NCHW", (2, 0, 3, 3), (2, 0, 3, 3, 16)),
    ],
)
def test_missing_and_empty_axes(package, name, shape, stored):
    x = np.arange(math.prod(shape), dtype=np.int16).reshape(shape)
    five = package.convert(x, name, "NC1HWC0")
    assert five.shape == stored
    assert_same(package.convert(five, "NC1HWC0", name, shape=shape), x)


@pytest.mark.parametrize(("n", "c", "groups"), [(32, 1, 32), (40, 1, 40), (18, 5, 3), (72, 4, 9)])
def test_grouped_weights(package, n, c, groups):
    x = np.arange(1, n * c * 6 + 1, dtype=np.float32).reshape(n, c, 2, 3)
    ng = n // groups
    e = min(groups, math.lcm(math.lcm(c, 16) // c, math.lcm(ng, 16) // ng))
    c1 = math.ceil(e * c / 16)
    expected = np.zeros((math.ceil(groups / e) * c1 * 6, math.ceil(e * ng / 16), 16, 16), x.dtype)
    for (i, j, h, w), value in np.ndenumerate(x):
        g = i // ng
        ci, co = g % e * c + j, g % e * ng + i % ng
        expected[((g // e * c1 + ci // 16) * 2 + h) * 3 + w, co // 16, co % 16, ci % 16] = value
    assert_same(package.convert(x, "NCHW", "FRACTAL_Z", groups=groups), expected)
    assert_same(package.convert(expected, "FRACTAL_Z", "NCHW", groups=groups, shape=x.shape), x)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("rint", [2, -2, 4, 1]),
        ("floor", [2, -3, 3, 1]),
        ("ceil", [3, -2, 4, 2]),
        ("CAST_ROUND", [3, -3, 4, 1]),
        ("trunc", [2, -2, 3, 1]),
        ("odd", [3, -3, 3, 1]),
    ],
)
def test_rounding_modes(package, mode, expected):
    got, counts = package.convert_and_count([2.5, -2.5, 3.5, 1.25], to_dtype="int8", round=mode)
    assert (got.tolist(), counts) == (expected, (0, 0, 4, 0))


@pytest.mark.parametrize(
    ("values", "options", "expected", "counts"),
    [
        (
            [1e6, 1e-9, 0.1, 1, np.inf],
            {"to_dtype": "half"},
            [np.inf, 0, 0.1, 1, np.inf],
            (1, 1, 1, 0),
        ),
        ([1e6, np.nan], {"to_dtype": "half", "overflow": "saturate"}, [65504, 0], (1, 0, 0, 1)),
        ([1e6], {"to_dtype": "half", "round": "trunc"}, [65504], (1, 0, 0, 0)),
        ([127.4, 127.5, -300, np.nan], {"to_dtype": "int8"}, [127, 127, -128, 0], (2, 0, 1, 1)),
        ([257, -1], {"to_dtype": np.uint8, "overflow": "wrap"}, [1, 255], (2, 0, 0, 0)),
        ([2**60 + 1, 2**60], {"to_dtype": "double"}, [2**60, 2**60], (0, 0, 1, 0)),
    ],
)
def test_cast_counts_its_losses(package, values, options, expected, counts):
    got, counted = package.convert_and_count(values, **options)
    assert_same(got, np.array(expected, got.dtype))
    assert counted == counts


@pytest.mark.parametrize("source", [np.float32, np.float16])
@pytest.mark.parametrize("target", [np.float16, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn])
def test_cast_equals_numpy_and_takes_the_new_c0(package, source, target):
    x = np.random.default_rng(2).normal(0, 20, (300, 250)).astype(source)
    got = package.convert(
        package.convert(x, "ND", "ZZ"), "ZZ", "NZ", shape=x.shape, to_dtype=target
    )
    assert_same(got, tiles(x.astype(target), 16, DTYPES.get(target, 32), "CRrc"))


def test_any_array_will_do(package):
    x = np.arange(600, dtype=">i4").reshape(20, 30)[::-2, 1::3].T
    assert_same(package.convert(x, "ND", "NZ"), tiles(x.astype(np.int32), 16, 8, "CRrc"))
    assert_same(package.convert(np.float32(3), to_dtype="int8"), np.array(3, np.int8))


@pytest.mark.parametrize(
    ("formats", "options", "message"),
    [
        (("ND", "NX"), {}, "'NX'.*FRACTAL_NZ"),
        (("NZ", "ND"), {"shape": (20, 28)}, "has 24 elements.* takes 1024"),
        (("NZ", "ND"), {"shape": (2**40, 2**40)}, "more than"),
        (("NZ", "ND"), {"shape": (-1, 4)}, "not a shape"),
        (("FRACTAL_Z", "NCHW"), {}, "logical shape"),
        (("NCHW", "NDC1HWC0"), {}, "4 axes.* 5"),
        (("HWCN", "FRACTAL_Z"), {"groups": 4}, "4 groups do not divide the 6"),
        (("ND", "NZ"), {"groups": 2}, "neither"),
        (("ND", "NZ"), {"c0": 0}, "c0 is '0'"),
        ((), {"to_dtype": "float128"}, "bfloat16"),
        ((), {"to_dtype": "complex64"}, "real"),
        ((), {"round": "up"}, "floor"),
    ],
)
def test_bad_request_is_a_value_error(package, formats, options, message):
    with pytest.raises(ValueError, match=message):
        package.convert(np.ones((4, 6), np.float16), *formats, **options)


@pytest.mark.parametrize("dtype", [np.float32, ml_dtypes.bfloat16])
def test_compare_takes_arrays(package, dtype):
    x = np.random.default_rng(4).normal(0, 9, (40, 32)).astype(dtype).T
    nz = package.convert(x, "ND", "NZ")
    assert package.compare(x.copy(), x)
    assert package.compare(nz, x, format="NZ")
    assert package.compare(nz, x).cause == "layout"

    wrong = x.copy()
    wrong[3, 5] = 100
    result = package.compare(wrong, x, rtol=0, atol=0.5)
    assert not result
    assert result.details["worst"][0]["index"] == [3, 5]
    assert "[3, 5]" in str(result)
    assert package.compare(wrong, x, atol=200)
    assert package.compare(wrong, x, diagnose=False).cause is None
    with pytest.raises(ValueError, match="cosine"):
        package.compare(x, x, method="guess")
    with pytest.raises(ValueError, match="-1"):
        package.compare(x, x, rtol=-1)


def test_package_is_importable_in_the_environment(ascsim):
    code = "import ascsim; print(ascsim.convert([[1]], 'ND', 'NZ').shape)"
    assert ascsim("run", "--", sys.executable, "-c", code).stdout == "(1, 1, 16, 4)\n"


@pytest.mark.parametrize("dtype", [">f4", "<f2", ">c8", "?", ml_dtypes.bfloat16])
def test_command_reads_any_npy(ascsim, tmp_path, dtype):
    x = np.asfortranarray(np.arange(60).reshape(3, 4, 5).astype(dtype))
    np.save(tmp_path / "x.npy", x)
    ascsim("convert", "x.npy", "-o", "y.npy")
    native = x.astype(x.dtype if x.dtype.isnative else x.dtype.newbyteorder())
    assert_same(np.load(tmp_path / "y.npy").view(native.dtype), native)


def test_command_packs_int4_in_raw_files(ascsim, tmp_path):
    x = np.random.default_rng(3).integers(-9, 8, (20, 70), np.int8)
    np.save(tmp_path / "x.npy", x)
    done = ascsim("convert", "x.npy", "--to", "NZ", "--to-dtype", "int4", "-o", "y.bin")
    assert f"{(x == -9).sum()} overflowed" in done.stdout
    nibbles = tiles(x.clip(-8, 7), 16, 64, "CRrc").astype(np.uint8).ravel() & 15
    assert (tmp_path / "y.bin").read_bytes() == (nibbles[::2] | nibbles[1::2] << 4).tobytes()
    back = "y.bin --dtype int4 --shape 20,70 --from NZ --to ND --to-dtype int8 -o z.npy"
    ascsim("convert", *back.split())
    assert_same(np.load(tmp_path / "z.npy"), x.clip(-8, 7))


CARD_LOG = """\
opType=Add, DumpHead: AIV-0, CoreType=AIV, block dim=2
DumpTensor: desc=1, addr=200, data_type=float16, position=UB
[[1.000000, -2.500000],
[inf, 4.000000]]
DumpTensor: desc=2, addr=0x0, data_type=int32, position=GM, dump_size=3
shape is [2, 2], dumpSize is 3, data is not enough.
[[7,-8],\r
[9,-]]
DumpTensor: desc=1, addr=200, data_type=float16, position=UB
[[5.000000, 6.000000],
[7.000000, 8.000000]]
"""


def test_command_reads_dump_text(ascsim, tmp_path):
    (tmp_path / "log").write_text(CARD_LOG)
    ascsim("convert", "log", "--desc", "1", "-o", "1.npy")
    assert_same(np.load(tmp_path / "1.npy"), np.half([[[1, -2.5], [np.inf, 4]], [[5, 6], [7, 8]]]))
    ascsim("convert", "log", "--desc", "2", "-o", "2.npy")
    assert_same(np.load(tmp_path / "2.npy"), np.int32([7, -8, 9]))


def npy(shape, data=b"", descr="'<f4'"):
    header = f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}\n".encode()
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + data


@pytest.mark.parametrize(
    ("arguments", "contents", "words"),
    [
        ("x.npy", npy((2, 3), bytes(20)), ["truncated", "20 bytes", "24"]),
        ("x.npy", npy((2, 3))[:30], ["truncated", "30 bytes"]),
        ("x.npy", npy((2**40,)), ["0 bytes", str(2**42)]),
        ("x.npy", npy((2**32, 2**32)), ["more than"]),
        ("x.npy", npy((1,) * 99, bytes(4)), ["99 axes"]),
        ("x.npy", npy((1,), bytes(8), "'|O'"), ["'O'"]),
        ("x.npy", npy((1,), bytes(1), "'|V1'"), ["--dtype"]),
        ("x.npy --dtype half", npy((1,), bytes(4)), ["float32", "--to-dtype"]),
        ("x.npy --to NX", npy((1,), bytes(4)), ["NC1HWC0"]),
        ("x.bin", bytes(4), ["--dtype"]),
        ("x.bin --dtype float", bytes(6), ["6 bytes", "4"]),
        ("x.bin --dtype half --from NZ --shape 20,28", bytes(1120), ["1120", "2048"]),
        ("log", CARD_LOG.encode(), ["[1, 2]", "--desc"]),
        ("log --desc 1", CARD_LOG[:-12].encode(), ["truncated"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_command_refuses_bad_input(ascsim, tmp_path, arguments, contents, words):
    (tmp_path / arguments.split()[0]).write_bytes(contents)
    message = ascsim("convert", *arguments.split(), "-o", "y.npy", status=2).stderr
    assert all(word in message for word in words), message
    assert len(list(tmp_path.iterdir())) == 1


def test_failed_write_keeps_the_old_file(build, tmp_path):
    np.save(tmp_path / "x.npy", np.zeros(10000))
    (tmp_path / "y.npy").write_text("old")
    script = 'trap "" XFSZ; ulimit -f 1; exec "$0" convert x.npy -o y.npy'
    done = subprocess.run(["bash", "-c", script, build / "bin/ascsim"], cwd=tmp_path, check=False)
    assert done.returncode == 2
    assert (tmp_path / "y.npy").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2
