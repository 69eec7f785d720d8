#!/usr/bin/env python3
"""Runs the perf programs, and lists the rows that are over 5% worse than the stored ones.

The programs are taken from the PATH, then from build/bin. The status is 1 if a row is worse.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from rows import print_comparison, read_run

HERE = Path(__file__).resolve().parent


def commands(device: str, data: str) -> list[list[str]]:
    if device == "cpu":
        return [
            ["cvgpu-perf", "^(Large|HOG|Cascade).*(480p|1080p)"],
            ["cvgpu-perf-grouping"],
            [str(HERE / "command"), "1920x1080x60"],
        ]
    if device == "package":
        return [
            [sys.executable, str(HERE / "interfaces/package.py"), "cvgpu-perf-interfaces", data]
        ]
    return [
        ["cvgpu-perf", "--no-cpu"],
        ["cvgpu-perf-batches"],
        ["cvgpu-perf-grouping"],
        ["cvgpu-perf-cameras"],
        [sys.executable, str(HERE / "interfaces/interfaces.py"), "cvgpu-perf-interfaces", data],
        [str(HERE / "command")],
    ]


def run_programs(device: str, path: Path) -> bool:
    """Writes their rows to the file. False if a program failed."""
    build = HERE.parent / "build"
    os.environ["PATH"] += f"{os.pathsep}{build / 'bin'}"
    data = os.environ.setdefault("CVGPU_DATA", str(build / "data"))
    if device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    if not shutil.which("cvgpu-perf"):
        raise SystemExit("cvgpu-perf is not built: run scripts/test")
    succeeded = True
    with path.open("w", encoding="utf-8") as rows:
        for command in commands(device, data):
            print("+", *command, file=sys.stderr)
            print(file=rows, flush=True)
            succeeded &= subprocess.run(command, stdout=rows, check=False).returncode == 0
    return succeeded


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["gpu", "cpu", "package"], help="whose rows to take")
    parser.add_argument("rows", type=Path, help="the Markdown file that gets them")
    parser.add_argument("--stored", type=Path, help="default: the same card's, in perf/results")
    parser.add_argument("--compare-only", action="store_true", help="read ROWS, and run nothing")
    arguments = parser.parse_args()
    try:
        # First, since the run may be replacing them.
        paths = [arguments.stored] if arguments.stored else sorted(HERE.glob("results/*.md"))
        stored = [read_run(path) for path in paths]
        complete = arguments.compare_only or run_programs(arguments.device, arguments.rows)
        run = read_run(arguments.rows)
    except OSError as error:
        parser.error(str(error))
    same = [each for each in stored if arguments.stored or each.is_like(run)]
    if not same:
        print(f"No rows are stored for '{run.card}', so there is nothing to compare with")
    as_good = bool(same) and print_comparison(same[0], run)
    if not complete:
        print("A program failed, so some rows are missing")
    return 0 if as_good and complete else 1


if __name__ == "__main__":
    sys.exit(main())
