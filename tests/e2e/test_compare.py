"""`ascsim compare`, as a user runs it."""

import json
import re
import shlex

import numpy as np
import pytest
from compare_faults import diagnose_faults, split


@pytest.fixture
def golden(tmp_path):
    values = np.random.default_rng(0).normal(size=(2, 20, 6, 7)).astype("float16")
    np.save(tmp_path / "golden.npy", values)
    values.tofile(tmp_path / "golden.bin")
    return values


def report(ascsim, *arguments, status=1):
    return json.loads(ascsim("compare", *arguments, "--json", status=status).stdout)


def five_hd(values):
    return split(values, 1, 16).transpose(0, 1, 3, 4, 2)


def test_seeded_faults_get_their_cause(build, tmp_path):
    results = list(diagnose_faults(build / "bin/ascsim", tmp_path, seed=1, count=216))
    missed = [
        (name, due, found["diagnosis"]) for name, due, found in results if found["cause"] != due
    ]
    assert [miss for miss in missed if miss[1] == "unknown"] == []
    assert len(missed) <= len(results) // 20, missed


def test_a_raw_file_takes_the_type_and_shape_of_the_other(ascsim, golden):
    found = report(ascsim, "golden.bin", "golden.npy", status=0)
    assert found["got"] == {"dtype": "float16", "shape": list(golden.shape)}
    assert found["cause"] is None


def test_the_worst_elements_have_logical_indexes(ascsim, golden, tmp_path):
    got = golden.copy()
    got[1, 17, 2, 3] = np.nan
    got[0, 4, 5, 6] += 100
    got[0, 0, 0, 1] += 10
    five_hd(got).tofile(tmp_path / "got.bin")
    np.save(tmp_path / "got.npy", five_hd(got))
    np.save(tmp_path / "stored.npy", five_hd(golden))
    for files in (
        ["got.bin", "golden.npy"],
        ["got.npy", "stored.npy"],
        ["got.npy", "stored.npy", "--shape", "2,20,6,7"],
    ):
        worst = report(ascsim, *files, "--format", "NC1HWC0")["worst"]
        assert [row["index"] for row in worst] == [[1, 17, 2, 3], [0, 4, 5, 6], [0, 0, 0, 1]]
        assert worst[0]["got"] == "nan"


@pytest.mark.parametrize("store", [five_hd, lambda values: values.transpose(0, 2, 3, 1)])
def test_the_suggested_command_repairs_a_layout(ascsim, golden, tmp_path, store):
    np.save(tmp_path / "got.npy", store(golden))
    diagnosis = report(ascsim, "got.npy", "golden.npy")["diagnosis"]
    ascsim(*shlex.split(re.search("`ascsim (.*)`", diagnosis)[1]))
    assert np.array_equal(np.load(tmp_path / "fixed.npy"), golden)


def test_a_wrong_format_is_diagnosed(ascsim, golden):
    assert report(ascsim, "golden.bin", "golden.npy", "--format", "NHWC")["cause"] == "layout"


def test_a_padded_raw_file_is_not_bad_input(ascsim, golden, tmp_path):
    five_hd(golden).tofile(tmp_path / "got.bin")
    found = report(ascsim, "got.bin", "golden.bin", "--dtype", "half", "--shape", "2,20,6,7")
    assert found["cause"] == "layout"


def test_dump_text_is_read(ascsim, tmp_path):
    (tmp_path / "log.txt").write_text(
        "DumpTensor: desc=5, addr=0, data_type=float32, position=UB, dump_size=3\n"
        "[1.000000, 2.500000, 3.000000]\n"
    )
    np.save(tmp_path / "golden.npy", np.float32([1, 2, 3]))
    worst = report(ascsim, "log.txt", "golden.npy")["worst"]
    assert worst == [{"index": [1], "got": 2.5, "expected": 2.0}]


def test_the_map_shows_where_the_errors_are(ascsim, tmp_path):
    expected = np.random.default_rng(0).uniform(1, 2, (4, 20))
    np.save(tmp_path / "golden.npy", expected)
    np.save(tmp_path / "got.npy", np.where(np.arange(20) < 16, expected, 0))
    text = ascsim("compare", "got.npy", "golden.npy", "--plot", "map.png", status=1).stdout
    assert text.count("  " + "." * 16 + "####\n") == 4
    assert "cause: tail" in text
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG\r\n\x1a\n")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("golden.bin golden.bin --dtype half --shape 2,20,6,8", ["3360", "3840"]),
        ("short.bin golden.npy --shape 2,20,6,7", ["3000", "3360"]),
        ("golden.npy golden.npy --shape 7", ["7", "1680"]),
        ("golden.bin golden.bin", ["--dtype"]),
        ("golden.npy golden.npy --method exact", ["exact", "stat_rel_err"]),
        ("golden.npy golden.npy --format NQ", ["NQ", "FRACTAL_NZ"]),
        ("golden.npy golden.npy --rtol small", ["--rtol", "small"]),
        ("golden.npy golden.npy --atol=-1", ["atol", "-1"]),
        ("golden.npy golden.npy --method binary --rtol 1", ["binary", "rtol"]),
        ("golden.npy missing.npy", ["missing.npy"]),
        ("golden.npy", ["two files"]),
    ],
)
def test_bad_input_says_what_is_wrong(ascsim, golden, tmp_path, arguments, words):
    (tmp_path / "short.bin").write_bytes(golden.tobytes()[:3000])
    message = ascsim("compare", *arguments.split(), status=2).stderr
    assert all(word in message for word in words), message
