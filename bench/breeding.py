#!/usr/bin/env python3
"""Compares `limpid theories` with restarts alone that are given the same time, and prints a Markdown table."""

from __future__ import annotations

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev

from suite import add_suite_options, geometric_mean, read_suite, run

MAX_ROWS = 6000
SEEDS = range(3)


@dataclass(frozen=True)
class Search:
    merits: list[float]
    best_unseen: float
    vote_unseen: float
    cpu_seconds: float


def search(limpid: str, table: Path, target: str, seed: int, *options: str) -> Search:
    done = run(limpid, "theories", table, "-t", target, "--seed", str(seed), "--threads", "1", "--json", *options)
    result = json.loads(done.output)
    theories = result["theories"]
    return Search([theory["merit"] for theory in theories], theories[0]["estimate"], result["vote"], done.cpu_seconds)


def summarise(name: str, bred: list[float], restarted: list[float]) -> None:
    gains = [a - b for a, b in zip(bred, restarted, strict=True)]
    wins, losses = sum(gain > 1e-4 for gain in gains), sum(gain < -1e-4 for gain in gains)
    error = stdev(gains) / len(gains) ** 0.5
    print(
        f"| {name} | {fmean(bred):.4f} | {fmean(restarted):.4f} | {fmean(gains):+.4f} ± {error:.4f} | {wins} : {losses} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_suite_options(parser)
    args = parser.parse_args()
    bred, restarted = [], []
    for data in read_suite(args.data, args.sets):
        for seed in SEEDS if len(data.rows) <= MAX_ROWS else ():
            job = (args.limpid, args.data / f"{data.name}.csv", data.header[-1], seed)
            bred.append(search(*job))
            limit = f"{bred[-1].cpu_seconds:.3f}"
            restarted.append(search(*job, "--generations", "0", "--starts", "100000", "--time-limit", limit))

    print(f"| mean of {len(bred)} runs | bred | restarts | gain | runs won : lost |")
    print("| --- | ---: | ---: | ---: | ---: |")
    pairs = list(zip(bred, restarted, strict=True))
    counts = [min(len(a.merits), len(b.merits)) for a, b in pairs]
    summarise("merit of the best theory", *([s.merits[0] for s in side] for side in (bred, restarted)))
    summarise(
        "mean merit of the theories",
        *([fmean(s.merits[:count]) for s, count in zip(side, counts, strict=True)] for side in (bred, restarted)),
    )
    summarise("best theory on unseen rows", *([s.best_unseen for s in side] for side in (bred, restarted)))
    summarise("vote on unseen rows", *([s.vote_unseen for s in side] for side in (bred, restarted)))
    seconds = [geometric_mean((s.cpu_seconds for s in side), 1e-3) for side in (bred, restarted)]
    print(f"| seconds | {seconds[0]:.2f} | {seconds[1]:.2f} | | |")


if __name__ == "__main__":
    main()
