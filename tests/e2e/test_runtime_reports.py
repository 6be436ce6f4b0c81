"""The runtime and its reports, as a built program shows them."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent / "programs" / "host_mistakes.asc"
BUILD = Path(os.environ.get("ASCSIM_BUILD", Path(__file__).parents[2] / "build")).resolve()
ASCSIM = BUILD / "bin" / "ascsim"


def line_of(mark):
    lines = SOURCE.read_text().splitlines()
    return next(n for n, text in enumerate(lines, 1) if text.endswith(f"// line: {mark}"))


def run(*command, **environment):
    return subprocess.run(
        command,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


def build(folder, *flags, **environment):
    built = run(ASCSIM, "cc", SOURCE, *flags, "-o", folder / "program", **environment)
    assert built.returncode == 0, built.stderr
    return folder / "program"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("runtime"), "-g")


def test_kernel_output_comes_at_the_synchronise_or_the_exit(program):
    result = run(program, "print")
    lines = re.findall(r"(?:host|kernel) \d", result.stdout)
    assert lines == ["host 1", "kernel 1", "host 2", "kernel 2"]
    assert (result.returncode, result.stderr) == (0, "")


def test_an_assert_and_a_warning_leave_the_status_alone(program):
    failed = run(program, "assert")
    assert "code 507015" in failed.stdout
    assert failed.returncode == 0
    warned = run(program, "warn")
    assert warned.stderr.endswith("ascsim: 0 errors and 1 warning\n")
    assert warned.returncode == 3


def test_an_error_gives_86_after_the_programs_own_ending(program):
    result = run(program, "overrun")
    assert result.returncode == 86
    assert result.stdout == "atexit\ndestructor\n"
    assert result.stderr.count("[out-of-bounds]") == 1
    assert f"{line_of('store'):5} |   AscendC::DataCopy(" in result.stderr


def test_inlined_frames_resolve_with_the_other_compiler_and_dwarf_4(tmp_path):
    optimised = build(tmp_path, "-O2", "-gdwarf-4", ASCSIM_CXX="g++")
    run(optimised, "overrun", ASCSIM_REPORT=str(tmp_path / "r.json"))
    [finding] = json.loads((tmp_path / "r.json").read_text())["findings"]
    assert (finding["line"], finding["count"]) == (line_of("store"), 3)
    assert [(at["function"], at["line"]) for at in finding["callers"]] == [
        ("fill", line_of("call"))
    ]


def test_a_copy_with_no_synchronise_names_every_line(program, tmp_path):
    assert run(program, "race", ASCSIM_REPORT=str(tmp_path / "r.json")).returncode == 86
    [finding] = json.loads((tmp_path / "r.json").read_text())["findings"]
    assert (finding["kind"], finding["line"]) == ("core-race", line_of("copy"))
    assert [note["line"] for note in finding["notes"][:2]] == [
        line_of("store"),
        line_of("launch"),
    ]


def test_the_processes_of_one_run_share_a_report(program, tmp_path):
    report = tmp_path / "r.json"
    script = '"$0" overrun & "$0" overrun & "$0" warn; wait; "$0" clean'
    run(ASCSIM, "run", "--report", report, "--", "sh", "-c", script, program)
    counts = {found["kind"]: found["count"] for found in json.loads(report.read_text())["findings"]}
    assert counts == {"out-of-bounds": 6, "bad-parameter": 1}
    assert run(ASCSIM, "run", "--report", report, "--", program, "clean").returncode == 0
    assert json.loads(report.read_text())["findings"] == []


def test_a_suppressed_finding_is_silent(program):
    result = run(
        program,
        "overrun",
        ASCSIM_SUPPRESS=f"out-of-bounds:{SOURCE.name}:{line_of('store')}",
    )
    assert (result.returncode, result.stderr) == (3, "")
    refused = run(program, "clean", ASCSIM_SUPPRESS="bounds:a.asc:1")
    assert refused.returncode == 2
    assert "'bounds' is not a kind" in refused.stderr


def test_the_wrong_chip_is_named(program):
    result = run(program, "clean", ASCSIM_SOC="dav-3510")
    assert result.returncode == 86
    assert "built for dav-2201" in result.stderr


@pytest.mark.skipif(shutil.which("gdb") is None, reason="needs gdb")
def test_gdb_stops_at_a_finding_and_prints_a_tensor(program):
    script = BUILD / "lib" / "ascsim" / "lib64" / "libascsim.so-gdb.py"
    commands = ["-ex", "ascsim-break", "-ex", "run", "-ex", "print values"]
    result = run(
        "gdb",
        "-nx",
        "-batch",
        "-x",
        script,
        *commands,
        "--args",
        program,
        "overrun",
        DEBUGINFOD_URLS="",
    )
    assert "// line: store" in result.stdout
    assert "LocalTensor<half> of 128 elements in UB" in result.stdout
    assert "{1.5" in result.stdout
