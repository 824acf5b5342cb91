// Each export, and the stored files themselves, opened by the reader that they are meant for.
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { createVectors, loadModel, readGraph, train } from "../../dist/index.js";
import { temporaryFolder } from "../vectors/fixtures.js";
import { kbvec, python } from "./processes.js";

const READ_ALL = `
import json, sys, zlib
import numpy as np, pyarrow.parquet as pq
from gensim.models import KeyedVectors
from safetensors.numpy import load_file
folder, matrix, prefix = sys.argv[1:]
read = {}
for name in ["word2vec", "word2vec-binary"]:
    vectors = KeyedVectors.load_word2vec_format(f"{folder}/{name}", binary=name != "word2vec")
    read[name] = vectors.index_to_key, vectors.vectors
read["npy"] = json.load(open(f"{folder}/npy.labels.json", encoding="utf-8")), np.load(f"{folder}/npy")
table = pq.read_table(f"{folder}/parquet")
read["parquet"] = table["label"].to_pylist(), np.stack(table["vector"].to_numpy())
lines = [line.split("\\t") for line in open(f"{folder}/projector.labels.tsv", encoding="utf-8").read().splitlines()]
read["projector"] = [cells[0] for cells in lines[len(lines[0]) > 1:]], np.loadtxt(f"{folder}/projector", np.float32)

tensors = load_file(f"{folder}/stored")
text, ends = tensors[prefix + ".bytes"].tobytes(), tensors[prefix + ".offsets"]
read["stored"] = [text[a:b].decode() for a, b in zip(ends, ends[1:])], tensors[matrix]
data = open(f"{folder}/stored", "rb").read()
body = 8 + int.from_bytes(data[:8], "little")
spans = sorted(v["data_offsets"] for k, v in json.loads(data[8:body]).items() if k not in ("__metadata__", "checksums"))
blocks = [data[body + at : body + min(at + 2**20, end)] for start, end in spans for at in range(start, end, 2**20)]
assert [zlib.crc32(block) for block in [data[:body], *blocks]] == tensors["checksums"].tolist()
assert all(rows.dtype == np.float32 for _, rows in read.values())
print(json.dumps({name: [labels, rows.shape, zlib.crc32(rows.tobytes())] for name, (labels, rows) in read.items()}))
`;

async function expectReadable(path, vectors, tensorNames, respelt) {
  for (const format of ["word2vec", "word2vec-binary", "npy", "parquet", "projector"]) {
    kbvec("export", path("stored"), "--format", format, "-o", path(format));
  }
  const read = python(READ_ALL, path(), ...tensorNames);
  expect(Object.keys(read)).toHaveLength(6);
  for (const [format, found] of Object.entries(read)) {
    const changes = new Map(Object.entries(respelt[format.split("-")[0]] ?? {}));
    const labels = Array.from(vectors.labels, (label) => changes.get(label) ?? label);
    expect(found, format).toEqual([labels, [vectors.size, vectors.dim], crc32(vectors.rows)]);
  }
}

test("vectors open in Python, to the bit and with no two labels merged", async () => {
  const path = temporaryFolder();
  const awkward = ["a b", "a_b", "a\tb", "a\nb", "=1+1", "nan", "007", "東京", "🙂", "__proto__"];
  const labels = [...awkward, ...Array.from({ length: 5000 }, (_, id) => `w${id}`)];
  const row = (id) => Array.from({ length: 67 }, (_, at) => Math.sin(id * 67 + at) * 10 ** ((at % 20) - 10));
  const vectors = await createVectors(labels.map((label, id) => [label, row(id)]));
  await vectors.save(path("stored"));
  await expectReadable(path, vectors, ["vectors", "labels"], {
    word2vec: { "a b": "a_b~2", "a\tb": "a_b~3", "a\nb": "a_b~4" },
    projector: { "a\tb": "a b~2", "a\nb": "a b~3", "=1+1": "'=1+1" },
  });
});

test("a graph model opens in Python, answers on the command line, and exports without its facts", async () => {
  const path = temporaryFolder();
  const model = await train(await readGraph("../shared/cases/awkward-labels.tsv"), { epochs: 3, dim: 10 });
  await model.save(path("stored"));
  await expectReadable(path, model.vectors, ["entities", "entity_labels"], {
    word2vec: { '"Weird" Al': '"Weird"_Al', '12" single': '12"_single' },
  });

  const asJson = (...words) => JSON.parse(kbvec(...words, "--json"));
  expect(asJson("neighbors", path("stored"), "007", "--top", "3")).toEqual(await model.neighbors("007", { top: 3 }));
  expect(asJson("analogy", path("stored"), "7", "NA", "nan")).toEqual(await model.vectors.analogy("7", "NA", "nan"));

  kbvec("export", path("stored"), "--format", "lean", "-o", path("lean"));
  const lean = await loadModel(path("lean"));
  expect([model.facts.length, lean.facts.length]).toEqual([30, 0]);
  expect(lean.weights).toEqual(model.weights);
});
