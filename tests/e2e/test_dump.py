"""`ascsim run --dump`."""

from pathlib import Path

import numpy as np

PROGRAM = Path(__file__).resolve().parent / "programs/dump.asc"
VALUES = np.arange(32, dtype=np.float32)


def names_in(folder):
    return sorted(path.stem for path in folder.iterdir())


def test_each_launch_saves_its_buffers_and_tensors(ascsim, tmp_path):
    (tmp_path / "log").write_text(ascsim("run", "--dump", "d", PROGRAM).stdout)
    first, second = tmp_path / "d/0000_relay", tmp_path / "d/0001_relay"
    tensors = ["desc7_vector0_call0", "desc7_vector1_call0"]
    assert names_in(first) == ["buffer0_in", "buffer1_out", *tensors]
    assert names_in(second) == ["buffer1_in", "buffer2_out", *tensors]
    tile = np.load(first / "desc7_vector1_call0.npy")
    np.testing.assert_array_equal(tile, VALUES[16:].reshape(2, 8), strict=True)

    ascsim("convert", second / "buffer2_out.npy", "--dtype", "float", "-o", "out.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), VALUES, strict=True)
    ascsim("convert", "log", "-o", "log.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "log.npy")[:2], VALUES.reshape(2, 2, 8))


def test_without_checks_every_buffer_is_saved(ascsim, tmp_path):
    ascsim("run", "--check", "off", "--dump", "d", PROGRAM)
    assert names_in(tmp_path / "d/0000_relay")[:3] == ["buffer0", "buffer1", "buffer2"]


def test_folder_that_cannot_be_made_stops_the_run(ascsim, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot make file/d" in ascsim("run", "--dump", "file/d", PROGRAM, status=2).stderr
