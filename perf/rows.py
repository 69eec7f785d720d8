"""Reads the Markdown that the perf programs print, and compares one run with another."""

import statistics
from dataclasses import dataclass
from pathlib import Path

REFERENCES = ("Peer, us", "Copy, us")
TOLERANCE = 1.05

Row = dict[str, str]
Key = tuple[str, str, str]  # heading, job, size


@dataclass
class Run:
    machine: str
    rows: dict[Key, Row]

    @property
    def card(self) -> str:
        return self.machine.partition(",")[0]

    def is_like(self, other: "Run") -> bool:
        """Of the same card, and with rows in common."""
        return self.card == other.card and not self.rows.keys().isdisjoint(other.rows)

    def under(self, heading: str) -> list[Row]:
        return [row for key, row in self.rows.items() if key[0] == heading]


def read_run(path: Path) -> Run:
    run = Run("", {})
    heading = ""
    columns: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if line.startswith("Machine: "):
            run.machine = run.machine or line.removeprefix("Machine: ")
        elif line.startswith("## "):
            heading = line.removeprefix("## ")
        elif cells[:1] == ["Job"]:
            columns = cells
        elif cells and cells[0] != "---":
            row = dict(zip(columns, cells, strict=True))
            run.rows[heading, row["Job"], row["Size"]] = row
    return run


def growth(old: Row, new: Row, column: str) -> float | None:
    """How many times longer that column's time has become, if both rows have one."""
    if old.get(column) and new.get(column):
        return float(new[column]) / float(old[column])
    return None


def slowdowns(stored: Run, run: Run) -> dict[Key, float]:
    """For each row of both runs, how its ratio to the peer or copy has changed; above 1 is worse.

    A change in cvgpu shows in both ratios and a peer's noise in one, so the smaller counts. A row
    with neither is measured by the median change of all the peers and copies.
    """
    references = {
        key: [g for column in REFERENCES if (g := growth(stored.rows[key], row, column))]
        for key, row in run.rows.items()
        if key in stored.rows
    }
    machine = statistics.median([g for each in references.values() for g in each] or [1.0])
    return {
        key: ours / max(each, default=machine)
        for key, each in references.items()
        if (ours := growth(stored.rows[key], run.rows[key], "cvgpu, us"))
    }


def print_comparison(stored: Run, run: Run) -> bool:
    """Lists the rows that are over 5% worse. True if some were compared and none is."""
    changes = slowdowns(stored, run)
    worse = {key: change for key, change in changes.items() if change > TOLERANCE}
    print(f"Stored: {stored.machine}\nNow:    {run.machine}")
    for key, change in sorted(worse.items(), key=lambda item: -item[1]):
        before, after = (each.rows[key]["cvgpu, us"] for each in (stored, run))
        print(f"{change - 1:4.0%} worse: {', '.join(key)} ({before} us, now {after})")
    print(
        f"{len(changes)} rows compared, {len(worse)} over 5% worse; "
        f"{len(run.rows.keys() - stored.rows.keys())} not stored, "
        f"{len(stored.rows.keys() - run.rows.keys())} not run"
    )
    return bool(changes) and not worse
