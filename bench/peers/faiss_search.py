"""faiss's exact L1 search for the first rows of a table: faiss_search.py ROWS.npy QUERIES TOP THREADS REPEATS"""

import json
import sys
import time

import faiss
import numpy

rows = numpy.load(sys.argv[1])
queries, top, threads, repeats = map(int, sys.argv[2:])
faiss.omp_set_num_threads(threads)
index = faiss.IndexFlat(rows.shape[1], faiss.METRIC_L1)
index.add(rows)
times = []
for _ in range(repeats):
    start = time.perf_counter()
    _, ids = index.search(rows[:queries], top)
    times.append(time.perf_counter() - start)
print(json.dumps({"version": faiss.__version__, "seconds": min(times), "ids": ids.tolist()}))
