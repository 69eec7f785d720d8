"""What perf/suite.py counts as worse."""

import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "perf"))
from rows import read_run, slowdowns


def run_of(*rows):
    lines = ["## GPU", "| Job | Size | cvgpu, us | Peer, us | Copy, us |", "| --- | --- |"]
    lines += [f"| {job} | 4K | {ours} | {peer} | {copy} |" for job, ours, peer, copy in rows]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.md")
        path.write_text("\n".join(lines))
        return read_run(path)


STORED = run_of(("both", 10, 40, 8), ("peer", 100, 900, ""), ("alone", 50, "", ""))


def changes(*rows):
    return {key[1]: round(change, 2) for key, change in slowdowns(STORED, run_of(*rows)).items()}


class Slowdowns(unittest.TestCase):
    def test_a_slower_machine_changes_nothing(self):
        got = changes(("both", 20, 80, 16), ("peer", 200, 1800, ""), ("alone", 100, "", ""))
        self.assertEqual(got, {"both": 1, "peer": 1, "alone": 1})

    def test_slower_code_shows_in_every_kind_of_row(self):
        got = changes(("both", 11, 40, 8), ("peer", 120, 900, ""), ("alone", 65, "", ""))
        self.assertEqual(got, {"both": 1.1, "peer": 1.2, "alone": 1.3})

    def test_one_lucky_peer_is_not_a_slowdown(self):
        self.assertEqual(changes(("both", 10, 30, 8), ("new", 1, 1, 1)), {"both": 1})
