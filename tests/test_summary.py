"""How the test command's output ends."""

import os
import subprocess
import sys

from tests.snippets import ROOT


def test_skipped_tests_get_one_line_for_each_reason(tmp_path):
    bare = {"PATH": str(tmp_path), "PYTHONPATH": os.environ["PYTHONPATH"]}
    tests = ["tests/demo/test_browser.py", "tests/store/test_far_away.py"]
    options = ["--numprocesses=0", f"--basetemp={tmp_path}", "-p", "no:cacheprovider"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", *options, *tests],
        cwd=ROOT,
        env=bare,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout
    _, _, ending = result.stdout.partition("[100%]")
    first_reason, second_reason, total = ending.strip().splitlines()
    assert "skipped: chromium is not installed" in first_reason + second_reason
    assert "skipped: no PostgreSQL server" in first_reason + second_reason
    assert "skipped in" in total
