#!/usr/bin/env python3
"""Times `limpid fit` on large synthetic tables from planted.py, and checks the rule that it finds."""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from suite import HERE

SHAPES = ["100000x50", "1000000x50", "2000x500", "2000x5000"]
CONDITION = re.compile(r"(x\d+) (>=|>|<=|<) ([\d.]+)")


@dataclass(frozen=True)
class Timed:
    output: str
    seconds: float
    megabytes: float


def timed(*command: str | Path) -> Timed:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Timed(output, time.perf_counter() - start, usage.ru_maxrss / 1024)


def cuts(text: str) -> set[tuple[str, int]]:
    """Each condition as its column and the first value, in tenths, on its upper side."""
    return {(name, round(10 * float(at)) + (sign in (">", "<="))) for name, sign, at in CONDITION.findall(text)}


def measure(limpid: str, shape: str, seed: int, table: Path) -> str:
    with table.open("w") as file:
        command = [sys.executable, str(HERE / "planted.py"), *shape.split("x"), "--seed", str(seed)]
        planted = cuts(subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True, check=True).stderr)
    reading = timed(limpid, "schema", table)
    one, two = (timed(limpid, "fit", table, "--target", "outcome", "--json", "--threads", n) for n in "12")
    summary = json.loads(one.output)
    true_columns = len({name for name, _ in planted} & set(summary["inputs"]))
    cells = [
        shape.replace("x", " × "),
        f"{reading.seconds:.2f}",
        f"{one.seconds:.2f}",
        f"{one.seconds / two.seconds:.2f}",
        f"{one.megabytes:.0f}",
        summary["terms"],
        f"{true_columns} / {len(summary['inputs']) - true_columns}",
        len(planted & cuts(summary["rules"])),
    ]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limpid", default="build/bin/limpid", help="the program under test")
    parser.add_argument("--seed", type=int, default=0, help="of the tables")
    parser.add_argument("shapes", nargs="*", default=SHAPES, metavar="ROWSxCOLUMNS")
    args = parser.parse_args()

    print("| table | reading, s | fit, s | gain from two threads | MB | terms | true / false columns | exact |")
    print("| --- |" + " ---: |" * 7)
    with tempfile.TemporaryDirectory() as folder:
        for shape in args.shapes:
            print(measure(args.limpid, shape, args.seed, Path(folder, "table.csv")), flush=True)


if __name__ == "__main__":
    main()
