"""Times an installed PyKEEN's Structured Embeddings on a folder of splits, at d = 50 with one negative.

Usage: python pykeen_rates.py FOLDER THREADS
Prints the facts a second of training and the queries a second of filtered ranking, each at its best batch size.
"""

import json
import sys
import time
from pathlib import Path

try:
    import torch
    from pykeen.evaluation import RankBasedEvaluator
    from pykeen.models import SE
    from pykeen.training import SLCWATrainingLoop
    from pykeen.triples import TriplesFactory
except ImportError as error:
    sys.exit(f"PyKEEN is not installed ({error}). Install it, or set KBVEC_PYTHON to a Python that has it.")

TRAINING_BATCHES = (256, 1024, 4096)
RANKING_BATCHES = (1, 4, 16)
RANKED_FACTS = 128

folder, threads = Path(sys.argv[1]), int(sys.argv[2])
torch.set_num_threads(threads)
training = TriplesFactory.from_path(next(folder.glob("train*")))
test = TriplesFactory.from_path(
    next(folder.glob("test*")), entity_to_id=training.entity_to_id, relation_to_id=training.relation_to_id
)
model = SE(triples_factory=training, embedding_dim=50, random_seed=0)


def rate(count, work):
    start = time.perf_counter()
    work()
    return count / (time.perf_counter() - start)


def train(batch_size):
    loop = SLCWATrainingLoop(
        model=model,
        triples_factory=training,
        optimizer=torch.optim.SGD(model.parameters(), lr=0.01),
        automatic_memory_optimization=False,
    )
    loop.train(training, num_epochs=1, batch_size=batch_size, use_tqdm=False)


def rank(batch_size):
    RankBasedEvaluator().evaluate(
        model,
        test.mapped_triples[:RANKED_FACTS],
        batch_size=batch_size,
        additional_filter_triples=[training.mapped_triples],
        use_tqdm=False,
    )


facts = max(rate(training.num_triples, lambda: train(size)) for size in TRAINING_BATCHES)
queries = max(rate(2 * RANKED_FACTS, lambda: rank(size)) for size in RANKING_BATCHES)
print(json.dumps({"factsASecond": facts, "queriesASecond": queries}))
