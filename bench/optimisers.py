#!/usr/bin/env python3
"""Trains the same networks with each optimiser of `limpid train`, and prints a Markdown table."""

from __future__ import annotations

import argparse
import csv
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from suite import add_suite_options, geometric_mean, read_suite, run

OPTIMISERS = [
    "momentum",
    "delta-bar-delta",
    "quickprop",
    "rprop",
    "adam",
    "conjugate",
    "scaled-conjugate",
    "lbfgs",
    "levenberg-marquardt",
]
EPOCHS = 300
MAX_ROWS = 6000


@dataclass(frozen=True)
class Training:
    errors: list[float]  # RMS on the training rows, by epoch
    confirmation: float
    cpu_seconds: float


def train(limpid: str, table: Path, target: str, optimiser: str) -> Training:
    options = ["--layers", "8", "--epochs", str(EPOCHS), "--test", "0", "--confirm", "30", "--quota", "0"]
    with tempfile.TemporaryDirectory() as folder:
        curve = Path(folder, "curve.csv")
        done = run(limpid, "train", table, "-t", target, "--optimiser", optimiser, *options, "--chart", curve, "--json")
        with curve.open(encoding="utf-8") as file:
            errors = [float(record["training RMS"]) for record in csv.DictReader(file)]
    return Training(errors, json.loads(done.output)["estimate"], done.cpu_seconds)


def epochs_to_goal(own: Training, rivals: list[Training]) -> int | None:
    """The goal is nine tenths of the way from the first error to the least that any optimiser reached."""
    least = min(min(rival.errors) for rival in rivals)
    goal = least + 0.1 * (own.errors[0] - least)
    return next((epoch for epoch, error in enumerate(own.errors) if error <= goal), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_suite_options(parser)
    args = parser.parse_args()
    tables = [
        {name: train(args.limpid, args.data / f"{data.name}.csv", data.header[-1], name) for name in OPTIMISERS}
        for data in read_suite(args.data, args.sets)
        if len(data.rows) <= MAX_ROWS
    ]
    print(f"| optimiser | tables of {len(tables)} that reach the goal | epochs to it | confirmation score | seconds |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name in OPTIMISERS:
        epochs = [epochs_to_goal(table[name], list(table.values())) for table in tables]
        reached = sum(count is not None for count in epochs)
        typical = geometric_mean((EPOCHS if count is None else count for count in epochs), 1)
        score = fmean(table[name].confirmation for table in tables)
        seconds = geometric_mean((table[name].cpu_seconds for table in tables), 1e-3)
        print(f"| `{name}` | {reached} | {typical:.0f} | {score:.3f} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
