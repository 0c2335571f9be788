#!/usr/bin/env python3
"""Draws score against size for Limpid and the peers, from the output of score.py."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

TITLES = {"classes": "Class tables: accuracy", "numbers": "Number tables: R²"}
BLUE, GREY = "#0072B2", "#555555"


def draw(axes: Axes, group: str, runs: dict[str, Path]) -> None:
    summaries = {name: json.loads(path.read_text().splitlines()[-1])["groups"] for name, path in runs.items()}
    for name, groups in summaries.items():
        if group in groups:
            axes.plot(groups[group]["terms"], groups[group]["score"], "o", color=BLUE)
            place = (groups[group]["terms"], groups[group]["score"])
            axes.annotate(name, place, xytext=(6, -3), textcoords="offset points", color=BLUE, weight="bold")

    ours = next(iter(summaries.values()))[group]
    all_sets = max(peer["sets"] for peer in ours["versus"].values())
    black_boxes: dict[str, float] = {}
    points: dict[str, tuple[float, float]] = {}
    for name, peer in ours["versus"].items():
        score = ours["score"] - peer["score_lead"]
        if peer["sets"] < all_sets:
            continue
        if peer["times_shorter"] is None:
            black_boxes[name] = score
            continue
        points[name] = (ours["terms"] * peer["times_shorter"], score)
    line = (ours["score"] - min(score for _, score in points.values())) / 22
    for name, (terms, score) in points.items():
        crowded = any(terms < t < 1.6 * terms and abs(s - score) < line for t, s in points.values())
        axes.plot(terms, score, "s", color=GREY, markersize=4)
        offset = (-14, 6) if crowded else (5, -3)
        axes.annotate(name, (terms, score), xytext=offset, textcoords="offset points", color=GREY)
    axes.axhspan(min(black_boxes.values()), max(black_boxes.values()), color="#E6E6E6", label=", ".join(black_boxes))
    axes.set(xscale="log", xlim=(5, 250), xlabel="terms (geometric mean)", title=TITLES[group])
    axes.set_xticks([5, 10, 20, 50, 100, 200], ["5", "10", "20", "50", "100", "200"])
    axes.legend(title="Black boxes", loc="lower right", frameon=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument(
        "runs", nargs="+", metavar="LABEL=FILE", help="saved output of score.py; the first has all sets"
    )
    args = parser.parse_args()

    plt.rcParams.update({"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "limpid"})
    runs = {label: Path(path) for label, path in (run.split("=", 1) for run in args.runs)}
    figure, panels = plt.subplots(1, len(TITLES), figsize=(10, 4.2), layout="constrained")
    for axes, group in zip(panels, TITLES, strict=True):
        draw(axes, group, runs)
    figure.savefig(args.picture, metadata={"Date": None})


if __name__ == "__main__":
    main()
