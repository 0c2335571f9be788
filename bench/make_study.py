"""Write a synthetic semantic-differential study on the template's concepts and scales. Nobody gave these ratings."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

LISTS = Path(__file__).parent.parent / "examples" / "semantic"
# Each scale's weights on three hidden qualities, which "good", "strong" and "active" show almost purely.
LOADINGS = {
    "good": (1, 0, 0),
    "strong": (0, 1, 0),
    "active": (0, 0, 1),
    **dict.fromkeys(["light", "reasonable", "beautiful", "clean", "kind", "pleasant", "useful", "near"], (0.75, 0, 0)),
    **dict.fromkeys(["dense", "large", "hard", "heavy", "deep"], (0, 0.75, 0)),
    **dict.fromkeys(["young", "fast", "loud", "sharp", "lively"], (0, 0, 0.75)),
    "cold": (-0.3, 0, -0.6),
    "safe": (0.6, -0.4, 0),
    "constant": (0, 0.4, -0.6),
    "simple": (0, -0.5, 0),
    "cheerful": (0.5, 0, 0.5),
    "tense": (-0.4, 0.3, 0.5),
}


def make(people: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    concepts = (LISTS / "concepts_en.txt").read_text().splitlines()
    scales = (LISTS / "scales_en.txt").read_text().splitlines()
    poles = [scale.split(" - ")[0] for scale in scales]
    loadings = np.array([LOADINGS[pole] for pole in poles])
    noise = np.where(np.isin(poles, ["good", "strong", "active"]), 0.15, 0.4)
    shared = random.normal(size=(len(concepts), 3))
    frames = []
    for person in range(people):
        qualities = 0.85 * shared + 0.45 * random.normal(size=shared.shape)
        own = loadings + 0.12 * random.normal(size=loadings.shape)
        # To group B, what is large, hard, heavy, deep or dense is also bad.
        if person % 2 == 1:
            own[loadings[:, 1] == 0.75, 0] -= 0.6
        leaning = qualities @ own.T + noise * random.normal(size=(len(concepts), len(scales)))
        frame = pd.DataFrame(np.clip(np.round(-4.5 * leaning), -10, 10).astype(int), columns=scales)
        frame.insert(0, "concept", concepts)
        frame.insert(0, "group", "AB"[person % 2])
        frame.insert(0, "respondent", f"synthetic_{person + 1:02}")
        frames.append(frame)
    return pd.concat(frames)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--people", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    make(arguments.people, arguments.seed).to_csv(arguments.output, index=False)
