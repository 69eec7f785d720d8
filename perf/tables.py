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
TYPES = ("8UC1", "8UC3", "8UC4", "32FC1")
HEADLINES = {
    "HOG blocks, 8UC1": "HOG blocks, grey",
    "HOG people, 8UC1": "HOG people detection, grey",
    "Cascade frontalface_default": "Haar faces, at all of the CPU's scales",
    "Cascade lbp/frontalface": "LBP faces",
    "Gaussian 5x5, 8UC4": "Gaussian 5x5, 8UC4: near the time of a copy",
    "Gaussian 31x31, 8UC4": "Gaussian 31x31, 8UC4",
    "Dilate square 15, 8UC3": "Dilation by 15x15, 8UC3",
    "Median 5, 8UC3": "Median 5x5, 8UC3",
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


def target(row: Row) -> str:
    return row.get("Target", "").partition(":")[0]


def filters(gpu: Run) -> list[str]:
    """The jobs that are timed on several types, and the large dense kernels and medians."""
    jobs: dict[str, dict[str, Row]] = {}
    for row in gpu.under("GPU"):
        job, _, kind = row["Job"].rpartition(", ")
        if row["Size"] == "1080p" and row["Copy, us"] and kind in TYPES:
            jobs.setdefault(job, {})[kind] = row
    cells = (
        [
            job,
            *(timing(rows[kind]) if kind in rows else "" for kind in TYPES),
            "; ".join(dict.fromkeys(map(target, rows.values()))),
        ]
        for job, rows in jobs.items()
        if len(rows) > 1 or job.startswith(("Dense", "Median"))
    )
    return table(f"Job | {' | '.join(TYPES)} | Target", "lrrrrl", cells)


def detectors(gpu: Run) -> list[str]:
    cells = (
        [row["Job"], *(timing(gpu.rows["GPU", row["Job"], size]) for size in SIZES), target(row)]
        for row in gpu.under("GPU")
        if row["Size"] == "1080p" and row["Target"] and not row["Copy, us"]
    )
    return table(f"Job | {' | '.join(SIZES)} | Target at 1080p", "lrrrl", cells)


def summary(label: str, rows: list[Row], column: str, unit: str) -> list[str]:
    figures = sorted(float(row[column]) for row in rows if row[column])
    ends = dict.fromkeys(short(f) if f >= 10 else f"{f:.2f}" for f in (figures[0], figures[-1]))
    judged = [row for row in rows if target(row)]
    met = f"{sum(not is_missed(row) for row in judged)} of {len(judged)}" if judged else ""
    return [label, f"{' to '.join(ends)}{unit}", met]


def others(gpu: Run, package: Run, cpu: Run) -> list[str]:
    def having(run: Run, heading: str, job: str = "", size: str = "") -> list[Row]:
        rows = run.under(heading)
        return [row for row in rows if re.search(job, row["Job"]) and re.search(size, row["Size"])]

    ratio, copies, adds = "Peer / cvgpu", "cvgpu / copy", "Adds, us"
    summaries = [
        (
            "Colour, 1080p and 4K",
            having(gpu, "GPU", "^(BGR|NV|YU)", "1080|4K"),
            copies,
            "x the copy",
        ),
        ("All jobs at 480p", having(gpu, "GPU", size="480p"), ratio, "x the peer"),
        ("All jobs at 4K", having(gpu, "GPU", size="4K"), ratio, "x the peer"),
        ("Batches of small frames", gpu.under("Batches"), ratio, "x one 4K frame's rate"),
        ("A cascade on 26 regions", gpu.under("Regions"), ratio, "x single calls"),
        ("Pinned frames in and out", gpu.under("Pinned frames"), ratio, "x the copies' rate"),
        ("32 cameras", gpu.under("Cameras"), ratio, "x `cv::cuda`"),
        ("C++ and `cv2.cvgpu`", gpu.under("Interfaces"), adds, " us more than C"),
        ("The package, NumPy frames", package.under("Host frames"), ratio, "x cv2"),
        ("The package, device arrays", package.under("Device arrays"), adds, " us more than C"),
        (
            "The package, 1080p and 4K",
            having(package, "Beside CV-CUDA and CuPy", size="1080p|4K"),
            ratio,
            "x CV-CUDA or CuPy",
        ),
        ("The command", gpu.under("The command"), ratio, "x `ffmpeg` alone"),
        ("CPU path: large kernels", having(cpu, "CPU path", "Large"), ratio, "x OpenCV"),
        ("CPU path: HOG", having(cpu, "CPU path", "HOG"), ratio, "x OpenCV"),
        ("CPU path: cascades", having(cpu, "CPU path", "Cascade"), ratio, "x OpenCV"),
        ("CPU path: the command", cpu.under("The command"), ratio, "x `ffmpeg` alone"),
    ]
    return table("Work | Figures | Targets met", "llr", (summary(*each) for each in summaries))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if a page is out of date")
    checking = parser.parse_args().check
    gpu, package, cpu = (
        read_run(ROOT / f"perf/results/{name}.md") for name in ("h200", "h200-package", "cpu")
    )
    parts = {
        "headlines": headlines(gpu),
        "machines": [
            f"- GPU rows: {gpu.machine}",
            f"- Package rows: {package.machine}",
            f"- CPU rows: {cpu.machine}",
        ],
        "filters": filters(gpu),
        "detectors": detectors(gpu),
        "others": others(gpu, package, cpu),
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
