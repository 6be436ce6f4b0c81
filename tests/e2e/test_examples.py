"""Each example checks its own result; these check that it says so, with no finding."""

from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

CASES = {
    "add": (["add.asc"], "2048 of 2048 sums are right\n"),
    "c_wrapper": (["add/add_custom.cpp", "add/main.cpp"], "All 256 output elements match.\n"),
    "tanh": (["tanh.asc"], "tanh of 1024 halves matches\ntanh of 1000 halves matches\n"),
    "pad": (["data_copy_pad.asc"], "bursts of 64 bytes match\nbursts of 47 bytes match\n"),
}
CUBE_CASES = {
    "matmul.asc": "the 150 by 90 product matches\n",
    "transposed_load.asc": "the product of bytes matches\n",
    "matmul_activation.asc": "the activated product matches\n",
}


@pytest.mark.parametrize("file", CUBE_CASES)
def test_cube_example_is_right_and_clean(ascsim, file):
    done = ascsim("run", EXAMPLES / file, "--npu-arch=dav-2201")
    assert done.stdout.endswith(CUBE_CASES[file])
    assert done.stderr == ""


@pytest.mark.parametrize(("compiler", "arch"), [("clang++", "dav-2201"), ("g++", "dav-3510")])
@pytest.mark.parametrize("name", CASES)
def test_example_is_right_and_clean(ascsim, name, compiler, arch):
    files, verdict = CASES[name]
    sources = [EXAMPLES / file for file in files]
    done = ascsim("run", *sources, f"--npu-arch={arch}", ASCSIM_CXX=compiler)
    assert done.stdout.endswith(verdict)
    assert done.stderr == ""
