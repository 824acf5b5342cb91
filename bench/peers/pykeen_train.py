"""Trains an installed PyKEEN on a folder of splits, and saves its weights for rank.py at each mark.

Usage: python pykeen_train.py FOLDER THREADS SECONDS,SECONDS... WEIGHTS SETTINGS
SETTINGS is JSON, as in settings.json. Every relation gets an inverse, and the rate falls to zero at the last mark.
The clock starts once the facts are read.
"""

import json
import sys
from contextlib import suppress

import numpy
import torch
import torch._dynamo  # The optimizer would load it while the clock runs.
from marks import Finished, Marks, read_split
from pykeen.models import model_resolver
from pykeen.training import LCWATrainingLoop, SLCWATrainingLoop, TrainingCallback
from pykeen.triples import TriplesFactory

folder, threads, seconds, out, settings = sys.argv[1:]
settings = json.loads(settings)
torch.set_num_threads(int(threads))
torch.set_flush_denormal(True)

facts = TriplesFactory.from_labeled_triples(numpy.array(read_split(folder, "train")), create_inverse_triples=True)
starts = {}
if "scale" in settings:
    starts["entity_initializer"] = lambda rows: torch.nn.init.normal_(rows, std=settings["scale"])
if settings.get("identity"):
    dim = settings["arguments"]["embedding_dim"]
    identity = torch.eye(dim) if settings["model"] == "se" else torch.tensor([1.0, 0.0]).repeat(dim, 1)
    starts["relation_initializer"] = lambda rows: identity.repeat(len(rows), 1, 1).view(rows.shape)
model = model_resolver.make(settings["model"], settings["arguments"] | starts, triples_factory=facts, random_seed=0)
common = {
    "model": model,
    "triples_factory": facts,
    "optimizer": "adam",
    "optimizer_kwargs": {
        "lr": settings["rate"],
        "weight_decay": settings.get("decay", 0),
        "decoupled_weight_decay": True,
        "fused": True,
    },
    "automatic_memory_optimization": False,
}
if settings["negatives"] == "all":
    loop = LCWATrainingLoop(**common)
else:
    sampling = {"num_negs_per_pos": settings["negatives"], "corruption_scheme": ["tail"]}
    loop = SLCWATrainingLoop(**common, negative_sampler_kwargs=sampling)


class Clock(TrainingCallback):
    def weights(self):
        probe = torch.arange(12).view(4, 3)
        scores = model.score_hrt(probe).flatten().tolist()
        return {
            "model": settings["model"],
            "norm": getattr(model.interaction, "p", None),
            "epochs": len(loop.losses_per_epochs),
            "entities": model.entity_representations[0](),
            "relations": [part() for part in model.relation_representations],
            "entityLabels": [str(facts.entity_id_to_label[at]) for at in range(facts.num_entities)],
            "relationLabels": [str(facts.relation_id_to_label[at]) for at in range(facts.real_num_relations)],
            "probe": [[*fact, score] for fact, score in zip(probe.tolist(), scores)],
        }

    def pre_batch(self, **_):
        marks.check(self.weights)
        for group in self.optimizer.param_groups:
            group["lr"] = settings["rate"] * max(0, 1 - marks.seconds() / marks.budget)


marks = Marks(seconds, out)
with suppress(Finished):
    loop.train(facts, 10**6, settings["batch"], callbacks=Clock(), use_tqdm=False, pin_memory=False)
print("{}")
