"""Trains an installed gensim's word2vec on a folder of JSON lines, and saves the vectors in its binary format.

Usage: python gensim_word2vec.py CORPUS cbow|skip-gram THREADS OUT
CORPUS may also be one file of tokens, with a space between them and a line for each paragraph.
Prints the seconds that counting and training took, without tokenising and saving.
"""

import gzip
import json
import re
import sys
import tempfile
import time
from pathlib import Path

try:
    from gensim.models import Word2Vec
except ImportError:
    sys.exit("gensim is not installed. Install it, or set KBVEC_PYTHON to a Python that has it.")

corpus, model, threads, out = sys.argv[1:]

with tempfile.TemporaryDirectory() as folder:
    # A file of tokens is gensim's fastest input: its threads read it without Python's lock.
    tokens = Path(folder) / "tokens.txt"
    with tokens.open("w", encoding="utf-8") as lines:
        for part in sorted(Path(corpus).glob("*.jsonl.gz")):
            with gzip.open(part, "rt", encoding="utf-8") as articles:
                for article in articles:
                    for paragraph in json.loads(article)["text"].lower().split("\n"):
                        print(" ".join(re.findall(r"\w+", paragraph)), file=lines)

    start = time.perf_counter()
    trained = Word2Vec(
        corpus_file=corpus if Path(corpus).is_file() else str(tokens),
        sg=model == "skip-gram",
        vector_size=300,
        window=5,
        min_count=5,
        epochs=5,
        # The original word2vec's advice, which gensim's defaults do not follow: it is both faster and better.
        sample=1e-4,
        alpha=0.025 if model == "skip-gram" else 0.05,
        workers=int(threads),
    )
    print(json.dumps({"seconds": time.perf_counter() - start}))

trained.wv.save_word2vec_format(out, binary=True)
