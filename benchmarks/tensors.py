"""Time ascsim's conversions and its comparison on 64 MiB tensors. Run it inside `ascsim env`."""

import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascsim

SIZE_BYTES = 64 << 20
ROUNDS = 7


def best_ms(work: Callable[[], object]) -> float:
    return 1000 * min(timeit.repeat(work, number=1, repeat=ROUNDS))


def numpy_nc1hwc0(tensor: NDArray[Any]) -> NDArray[Any]:
    n, _, h, w = tensor.shape
    blocks = tensor.reshape(n, -1, 32 // tensor.itemsize, h, w)
    return np.ascontiguousarray(blocks.transpose(0, 1, 3, 4, 2))


def numpy_nz(matrix: NDArray[Any]) -> NDArray[Any]:
    blocks = matrix.reshape(len(matrix) // 16, 16, -1, 32 // matrix.itemsize)
    return np.ascontiguousarray(blocks.transpose(2, 0, 1, 3))


def time_conversion(
    tensor: NDArray[Any], source: str, target: str, recipe: Callable[[NDArray[Any]], NDArray[Any]]
) -> None:
    """Each of the three allocates its result."""
    np.testing.assert_array_equal(ascsim.convert(tensor, source, target), recipe(tensor))
    ours = best_ms(lambda: ascsim.convert(tensor, source, target))
    copy = best_ms(tensor.copy)
    numpy = best_ms(lambda: recipe(tensor))
    print(
        f"{tensor.dtype.name:8} {source + ' to ' + target:17} {ours:5.1f} ms, "
        f"{ours / copy:.2f} times memcpy ({copy:.1f} ms), NumPy {numpy:.1f} ms"
    )


def time_comparison(tensor: NDArray[Any]) -> None:
    """One element in seven is off by its last bit, so that comparing bytes is not enough."""
    near = tensor.copy()
    near[::7] = np.nextafter(near[::7], near[::7] * 2)
    assert ascsim.compare(near, tensor)
    ours = best_ms(lambda: ascsim.compare(near, tensor))
    numpy = best_ms(lambda: np.allclose(near, tensor, rtol=1e-3))
    print(f"{tensor.dtype.name:8} {'compare':17} {ours:5.1f} ms, numpy.allclose {numpy:.1f} ms")


def main() -> None:
    random = np.random.default_rng(0)
    for dtype in map(np.dtype, ("int8", "float16", "float32")):
        values = random.integers(-100, 100, SIZE_BYTES // dtype.itemsize, np.int8).astype(dtype)
        time_conversion(values.reshape(-1, 64, 128, 128), "NCHW", "NC1HWC0", numpy_nc1hwc0)
        time_conversion(values.reshape(4096, -1), "ND", "FRACTAL_NZ", numpy_nz)
        if dtype.kind == "f":
            time_comparison(values)


if __name__ == "__main__":
    main()
