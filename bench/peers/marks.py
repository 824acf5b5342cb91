"""What the scripts that train a peer share: the splits, and weights saved at marks in time for rank.py."""

import gzip
import time
from pathlib import Path

import torch


def read_split(folder, split):
    """Rows of head, relation and tail."""
    path = next(Path(folder).glob(f"{split}.*"))
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\r\n").split("\t") for line in lines]


class Finished(Exception):
    """Leaves a peer's training loop, which counts epochs and not seconds."""


class Marks:
    """A clock that starts when it is made, and leaves out the time that saving takes."""

    def __init__(self, seconds, folder):
        self.left = sorted(float(mark) for mark in seconds.split(","))
        self.budget = self.left[-1]
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.start = time.perf_counter()

    def seconds(self):
        return time.perf_counter() - self.start

    def check(self, weights):
        """Saves `weights()` if a mark has passed, and raises Finished after the last one."""
        seconds = self.seconds()
        if seconds < self.left[0]:
            return
        mark = self.left.pop(0)
        with torch.no_grad():
            torch.save({"mark": mark, "seconds": seconds, **weights()}, self.folder / f"{mark:g}.pt")
        self.start = time.perf_counter() - seconds
        if not self.left:
            raise Finished
