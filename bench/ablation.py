#!/usr/bin/env python3
"""Runs score.py with each stage of the method left out in turn, and prints a Markdown table.

Arguments go to score.py, for example `--data FOLDER`.
"""

from __future__ import annotations

import json
import sys

from suite import HERE, run

VARIANTS = [[], ["train"], ["contrast"], ["train", "contrast"], ["harden"], ["regrow"], ["polish"], ["round"]]
GROUPS = ["classes", "numbers", "logic"]


def main() -> None:
    print("| left out | " + " | ".join(GROUPS) + " |")
    print("| --- |" + " ---: |" * len(GROUPS))
    for stages in VARIANTS:
        options = [word for stage in stages for word in ("--without", stage)]
        output = run(sys.executable, HERE / "score.py", *sys.argv[1:], "--", *options).output
        groups = json.loads(output.splitlines()[-1])["groups"]
        cells = [f"{groups[g]['score']:.4f} / {groups[g]['terms']}" if g in groups else "" for g in GROUPS]
        print(f"| {' and '.join(stages) or 'nothing'} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
