#!/usr/bin/env python3
"""Writes the tables of README.md and docs/performance.md from the rows in perf/results."""

import argparse
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from rows import Row, Run, read_run

ROOT = Path(__file__).resolve().parent.parent
SIZES = ("480p", "1080p", "4K")
HEADLINES = {
    "HOG blocks, 8UC1": "HOG blocks, grey",
    "HOG people, 8UC1": "HOG people detection, grey",
    "Cascade frontalface_default": "Haar faces, at all of the CPU's scales",
    "Cascade lbp/frontalface": "LBP faces",
    "Gaussian 5x5, 8UC4": "Gaussian 5x5, 8UC4: the time of a copy",
    "Gaussian 31x31, 8UC4": "Gaussian 31x31, 8UC4",
}


def table(columns: str, alignment: str, rows: Iterable[Iterable[str]]) -> list[str]:
    """`alignment` has an l or an r for each column."""
    rule = ("--:" if side == "r" else "---" for side in alignment)
    return [f"| {' | '.join(cells)} |" for cells in (columns.split(" | "), rule, *rows)]


def short(figure: str | float) -> str:
    return f"{float(figure):.{0 if float(figure) >= 100 else 1}f}"


def is_missed(row: Row) -> bool:
    return "missed" in row.get("Target", "")


def headlines(gpu: Run) -> list[str]:
    rows = ((label, gpu.rows["GPU", job, "1080p"]) for job, label in HEADLINES.items())
    cells = ((label, short(row["cvgpu, us"]), short(row["Peer / cvgpu"])) for label, row in rows)
    return table("Job | Microseconds | Times faster", "lrr", cells)


def timing(row: Row) -> str:
    ratio = f" ({short(row['Peer / cvgpu'])}x)" if row["Peer / cvgpu"] else ""
    text = short(row["cvgpu, us"]) + ratio
    return f"**{text}**" if is_missed(row) else text


def jobs(gpu: Run) -> list[str]:
    cells = (
        [
            row["Job"],
            row["Engine"],
            *(timing(gpu.rows["GPU", row["Job"], size]) for size in SIZES),
            row["cvgpu / copy"],
            row["Target"].partition(":")[0],
        ]
        for row in gpu.under("GPU")
        if row["Size"] == "1080p" and row["Target"]
    )
    return table("Job | Engine | 480p | 1080p | 4K | Of the copy | Target", "llrrrrl", cells)


def summary(label: str, rows: list[Row], column: str, unit: str) -> list[str]:
    figures = sorted(float(row[column]) for row in rows if row[column])
    ends = dict.fromkeys(f"{figure:.3g}" for figure in (figures[0], figures[-1]))
    missed = "; ".join(dict.fromkeys(row["Job"] for row in rows if is_missed(row)))
    target = rows[0].get("Target", "").partition(":")[0].removesuffix(" peer")
    return [label, str(len(rows)), f"{' to '.join(ends)}{unit}", target, missed]


def others(gpu: Run, cpu: Run) -> list[str]:
    def having(run: Run, heading: str, words: str) -> list[Row]:
        return [row for row in run.under(heading) if words in row["Job"]]

    ratio = "Peer / cvgpu"
    cells = [
        summary("Batches of small frames", gpu.under("Batches"), ratio, "x one 4K frame's rate"),
        summary(
            "Pinned frames in and out", gpu.under("Pinned frames"), ratio, "x the copies' rate"
        ),
        summary("32 cameras", gpu.under("Cameras"), ratio, "x `cv::cuda`"),
        summary("C++", having(gpu, "Interfaces", "C++"), "Adds, us", " us more than C"),
        summary("Python", having(gpu, "Interfaces", "Python"), "Adds, us", " us more than C"),
        summary("CPU path: large kernels", having(cpu, "CPU path", "Large"), ratio, "x OpenCV"),
        summary("CPU path: HOG", having(cpu, "CPU path", "HOG"), ratio, "x OpenCV"),
        summary("CPU path: cascades", having(cpu, "CPU path", "Cascade"), ratio, "x OpenCV"),
        summary("CPU path: the command", cpu.under("The command"), ratio, "x `ffmpeg` alone"),
    ]
    return table("Work | Rows | Figures | Target | Missed by", "lrlll", cells)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if a page is out of date")
    checking = parser.parse_args().check
    gpu, cpu = (read_run(ROOT / "perf/results" / name) for name in ("h100.md", "cpu.md"))
    parts = {
        "headlines": headlines(gpu),
        "machines": [f"- GPU rows: {gpu.machine}", f"- CPU rows: {cpu.machine}"],
        "jobs": jobs(gpu),
        "others": others(gpu, cpu),
    }
    status = 0
    for page in ROOT / "README.md", ROOT / "docs/performance.md":
        old = page.read_text(encoding="utf-8")
        new = re.sub(
            r"(<!-- perf/tables.py: (\w+) -->\n).*?(<!-- end -->)",
            lambda found: found[1] + "\n".join(parts[found[2]]) + "\n" + found[3],
            old,
            flags=re.DOTALL,
        )
        if checking and new != old:
            print(f"{page.relative_to(ROOT)} is out of date: run perf/tables.py", file=sys.stderr)
            status = 1
        elif new != old:
            page.write_text(new, encoding="utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
