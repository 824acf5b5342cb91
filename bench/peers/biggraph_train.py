"""Trains an installed PyTorch-BigGraph's ComplEx on a folder of splits, and saves its weights for rank.py at each mark.

Usage: python biggraph_train.py FOLDER WORKERS SECONDS,SECONDS... WEIGHTS SETTINGS
SETTINGS is JSON, as in settings.json. A mark falls at the end of an epoch. Only the entities are checkpointed.
"""

import json
import sys
import tempfile
from contextlib import redirect_stdout, suppress
from pathlib import Path

import torch
from marks import Finished, Marks, read_split
from torchbiggraph.config import parse_config
from torchbiggraph.converters.importers import TSVEdgelistReader, convert_input_data
from torchbiggraph.train_cpu import TrainingCoordinator


class Coordinator(TrainingCoordinator):
    def weights(self, epochs):
        entities, _ = self.checkpoint_manager.read("all", 0)
        # The left operator moves a head towards its tails, and the right one a tail towards its heads.
        sides = (self.model.lhs_operators[0], self.model.rhs_operators[0])
        moved = [side(entities[:1], torch.tensor([1]))[0] for side in sides]
        names = Path(self.config.entity_path)
        return {
            "model": "complex",
            "epochs": epochs,
            "entities": torch.complex(*entities.chunk(2, dim=1)),
            "relations": [torch.stack([torch.complex(side.real, side.imag) for side in sides], dim=1).flatten(0, 1)],
            "entityLabels": json.loads((names / "entity_names_all_0.json").read_text()),
            "relationLabels": json.loads((names / "dynamic_rel_names.json").read_text()),
            "probe": [[0, 2 + side, 1, (row @ entities[1]).item()] for side, row in enumerate(moved)],
        }

    def _maybe_write_checkpoint(self, epoch, *_):
        self.marks.check(lambda: self.weights(epoch + 1))


def train(folder, workers, seconds, out, settings, scratch):
    facts = scratch / "train.tsv"
    facts.write_text("".join("\t".join(fact) + "\n" for fact in read_split(folder, "train")), encoding="utf-8")
    marks = Marks(seconds, out)
    config = parse_config(
        {
            "entity_path": str(scratch / "entities"),
            "edge_paths": [str(scratch / "edges")],
            "checkpoint_path": str(scratch / "model"),
            "entities": {"all": {"num_partitions": 1}},
            "relations": [{"name": "all", "lhs": "all", "rhs": "all", "operator": "complex_diagonal"}],
            "dynamic_relations": True,
            "global_emb": False,
            "comparator": "dot",
            "loss_fn": "softmax",
            "eval_fraction": 0,
            "num_epochs": 10**6,
            "workers": int(workers),
            **json.loads(settings),
        }
    )
    reader = TSVEdgelistReader(lhs_col=0, rel_col=1, rhs_col=2)
    convert_input_data(
        config.entities, config.relations, config.entity_path, config.edge_paths, [facts], reader, dynamic_relations=True
    )
    coordinator = Coordinator(config)
    coordinator.marks = marks
    with suppress(Finished):
        coordinator.train()
    coordinator.close()


# The workers import this file again.
if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, redirect_stdout(sys.stderr):
        train(*sys.argv[1:], Path(temporary))
    print("{}")
