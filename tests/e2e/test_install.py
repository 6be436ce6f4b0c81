"""An installation stands alone, wherever it is moved."""

import subprocess
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/add"

BUILD_AND_RUN = """
set -e
source moved/lib/ascsim/bin/setenv.bash
cmake -S "$0" -B out
cmake --build out
env -i out/add
"""


def test_moved_installation_builds_a_project(build, tmp_path):
    subprocess.run(["cmake", "--install", build, "--prefix", tmp_path / "first"], check=True)
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    for path in moved.rglob("*"):
        assert path.resolve(strict=True).is_relative_to(moved)

    output = subprocess.check_output(
        ["bash", "-c", BUILD_AND_RUN, EXAMPLE], cwd=tmp_path, text=True
    )
    assert output.endswith("All 256 output elements match.\n")
