"""Whole programs with one mistake each, and the examples in docs/findings.md."""

import json
import re
from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parent / "checker_cases").glob("*.asc"))
FINDINGS_PAGE = Path(__file__).parents[2] / "docs/findings.md"
FOUND_AN_ERROR = 86


def findings(folder):
    return json.loads((folder / "report.json").read_text())["findings"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_a_case_is_clean_until_its_bug_is_switched_on(ascsim, tmp_path, case):
    assert "PASS" in ascsim("run", "--report=report.json", case).stdout
    assert findings(tmp_path) == []

    lines = case.read_text().splitlines()
    kinds = lines[0].removeprefix("// expect: ").split("|")
    if kinds == ["clean"]:
        return
    ascsim("run", "--report=report.json", case, "-DBUG", status=FOUND_AN_ERROR)
    [finding] = findings(tmp_path)
    assert finding["kind"] in kinds
    assert Path(finding["file"]) == case
    assert "// <- here" in lines[finding["line"] - 1]


def test_the_examples_in_the_docs_are_wrong_and_then_right(ascsim, tmp_path):
    page = FINDINGS_PAGE.read_text()
    [prelude] = re.findall(r"```cpp\n(.*?)```", page, re.DOTALL)
    examples = re.findall(
        r"^## (\S+)\n(?:(?!^## ).)*?```diff\n(.*?)```", page, re.DOTALL | re.MULTILINE
    )
    assert len(examples) == 13

    runs = [(kind, diff, dropped) for kind, diff in examples for dropped in "+-"]
    bodies = "".join(
        f"if (which == {index}) {{\n"
        + "\n".join(line[1:] for line in diff.splitlines() if line[0] != dropped)
        + "\n}\n"
        for index, (_, diff, dropped) in enumerate(runs)
    )
    (tmp_path / "page.asc").write_text(f"""
        #include "kernel_operator.h"
        #include "{CASES[0].parent}/case.h"
        using namespace AscendC;
        __global__ __vector__ void page(float* input, float* output, int which) {{
          {prelude}
          {bodies}
        }}
        int main(int, char** argv) {{
          host::Device device;
          host::Buffer<float> x(host::Numbers(256)), y(256);
          page<<<2, nullptr, device.stream>>>((float*)x.addr, (float*)y.addr, atoi(argv[1]));
          aclrtSynchronizeStream(device.stream);
        }}
    """)
    for index, (kind, _, dropped) in enumerate(runs):
        wrong = dropped == "+"
        ascsim(
            "run",
            "--report=report.json",
            "page.asc",
            "--",
            str(index),
            status=FOUND_AN_ERROR if wrong else 0,
        )
        assert [finding["kind"] for finding in findings(tmp_path)] == ([kind] if wrong else [])
