"""Ranks the weights that a peer saved at its marks, by kbvec's protocol: filtered, both sides, ties averaged.

Usage: python rank.py FOLDER WEIGHTS SPLIT...
Facts with a label that training lacks are skipped. Validation takes a fixed sample of its facts.

Each file in WEIGHTS holds `model`, `entities`, `relations`, the labels of both, and a `probe`: some queries with the scores
that the peer itself gave. Relation r asks for tails as 2r, and for heads as 2r + 1.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import torch
from marks import read_split

VALID_FACTS = 1500
BLOCK = 256


def flat(rows):
    return torch.view_as_real(rows).flatten(1)


def scorer(weights, relation):
    """A function from anchors to the scores of all entities."""
    entities, norm = weights["entities"], weights.get("norm")
    own = [part[relation] for part in weights["relations"]]
    if weights["model"] == "complex":
        return lambda anchors: flat(entities[anchors] * own[0]) @ flat(entities).T
    if weights["model"] == "rotate":
        return lambda anchors: -torch.cdist(flat(entities[anchors] * own[0]), flat(entities))
    if weights["model"] == "transe":
        return lambda anchors: -torch.cdist(entities[anchors] + own[0], entities, p=norm)
    candidates = entities @ own[1].T
    return lambda anchors: -torch.cdist(entities[anchors] @ own[0].T, candidates, p=norm)


def queries_of(facts, weights):
    """The answers of each anchor, by relation."""
    entity, relation = ({label: at for at, label in enumerate(weights[key])} for key in ("entityLabels", "relationLabels"))
    queries = defaultdict(lambda: defaultdict(list))
    for head, name, tail in facts:
        if head in entity and name in relation and tail in entity:
            queries[2 * relation[name]][entity[head]].append(entity[tail])
            queries[2 * relation[name] + 1][entity[tail]].append(entity[head])
    return queries


def figures(weights, queries, known):
    ranks = []
    for relation, answers in queries.items():
        score = scorer(weights, relation)
        for anchors in torch.tensor(list(answers)).split(BLOCK):
            for anchor, scores in zip(anchors.tolist(), score(anchors).numpy()):
                true = scores[answers[anchor]]
                scores[known[relation][anchor]] = float("-inf")
                ranks += [1 + ((scores > own).sum() + (scores >= own).sum()) / 2 for own in true]
    ranks = torch.tensor(ranks)
    return {"mrr": (1 / ranks).mean().item(), "hits10": (ranks <= 10).double().mean().item(), "queries": len(ranks)}


torch.set_grad_enabled(False)
folder, saved, *wanted = sys.argv[1:]
splits = {split: read_split(folder, split) for split in ("train", "valid", "test")}
marks = sorted((torch.load(path) for path in Path(saved).glob("*.pt")), key=lambda weights: weights["mark"])
known = queries_of(sum(splits.values(), []), marks[0])
splits["valid"] = splits["valid"][:: max(1, len(splits["valid"]) // VALID_FACTS)]

results = []
for weights in marks:
    for anchor, relation, answer, expected in weights["probe"]:
        found = scorer(weights, relation)(torch.tensor([anchor]))[0, answer].item()
        if not abs(found - expected) <= 1e-3 * (1 + abs(expected)):
            sys.exit(f"The peer scored a fact {expected}, and its saved weights give {found}.")
    ranked = {split: figures(weights, queries_of(splits[split], weights), known) for split in wanted}
    results.append({key: weights[key] for key in ("mark", "seconds", "epochs")} | ranked)
print(json.dumps({"marks": results}))
