/**
 * The milliseconds of each library call, in order. It runs in Node and in a page, so it refers to nothing outside it.
 * `files` are paths or URLs. Each call is timed once, so loading its code counts.
 */
export async function timeCalls({ files, fact: [head, relation, tail] }, api = globalThis.kbvec) {
  const times = {};
  const timed = async (name, call) => {
    const start = performance.now();
    try {
      const result = await call();
      times[name] = Math.round(performance.now() - start);
      return result;
    } catch (error) {
      times[name] = `failed: ${error.message}`;
    }
  };
  const drain = async (items) => {
    const all = [];
    for await (const item of items) all.push(item);
    return all;
  };
  const bytesOf = async (write) => {
    const { readable, writable } = new TransformStream();
    return new Uint8Array((await Promise.all([new Response(readable).arrayBuffer(), write(writable)]))[0]);
  };

  const read = await timed("readGraph", () => api.readGraph(files.facts));
  const graph = await timed("splitGraph", () => api.splitGraph(read, { valid: 500, test: 500 }));
  await timed("auditGraph", () => api.auditGraph(graph));
  await timed("writeGraph", () => bytesOf((target) => api.writeGraph(graph, target)));
  const trained = await timed("train", () => api.train(graph, { epochs: 1 }));
  const saved = await timed("model.save", () => bytesOf((target) => trained.save(target)));
  await timed("describe", () => api.describe(saved));
  const model = await timed("loadModel", () => api.loadModel(saved));
  await timed("evaluate", () => api.evaluate(model, graph));
  await timed("model.predict", () => model.predict({ head, relation }));
  const queries = await timed("readQueries", () => api.readQueries(files.queries));
  await timed("model.predictAll", () => model.predictAll(queries));
  const rows = await timed("readRows", () => api.readRows(files.labelled));
  await timed("model.score", () => model.score(rows));
  await timed("classify", async () => api.classify(model, rows, { valid: await api.readRows(files.labelledValid) }));
  await timed("discover", () => api.discover(model, { questions: 1000 }));
  await timed("model.neighbors", () => model.neighbors(head));
  await timed("inferVector", () => api.inferVector(model, [{ relation, tail }]));
  await timed("updateModel", () => api.updateModel(model, files.additions));
  await timed("tune", () => api.tune(graph, { time: 1 }));

  await timed("readCorpus", () => drain(api.readCorpus(files.corpus)));
  const vectors = await timed("accumulate", () => api.accumulate(files.corpus, { dim: 100 }));
  const shard = await api.accumulate(files.more, { dim: 100 });
  await timed("mergeVectors", () => api.mergeVectors([vectors, shard]));
  await timed("updateVectors", () => api.updateVectors(vectors, files.more));
  await timed("refine", () => api.refine(vectors, { steps: 50 }));
  const format = "word2vec";
  const exported = await timed("exportVectors", () =>
    bytesOf((target) => api.exportVectors(vectors, target, { format })),
  );
  await timed("loadVectors", () => api.loadVectors(exported));
  const labels = [...vectors.labels];
  const entries = await timed("vectors.vector, of each", () =>
    Promise.all(labels.map(async (label) => [label, await vectors.vector(label)])),
  );
  await timed("createVectors", () => api.createVectors(entries));
  await timed("vectors.neighborsOfEach, 500", () => vectors.neighborsOfEach(labels.slice(0, 500)));
  await timed("vectors.analogy", () => vectors.analogy("he", "his", "she"));
  await timed("vectors.similarity", () => vectors.similarity("he", "she"));
  await timed("vectors.oddOneOut", () => vectors.oddOneOut(["he", "she", "city"]));
  await timed("vectors.save", () => bytesOf((target) => vectors.save(target)));
  await timed("assess", () => api.assess(vectors, "similarity", files.pairs));
  const text = (await drain(api.readCorpus(files.more))).map((page) => page.text).join("\n");
  await timed("tokenize", () => [...api.tokenize(text)]);
  await timed("vectors.embed", () => vectors.embed(text));
  const linker = await timed("createLinker", () => api.createLinker(vectors));
  await timed("linker.link", () => linker.link(text));
  await timed("linker.lookUp", () => linker.lookUp("United States"));
  await timed("linkFile", () => drain(api.linkFile(vectors, files.text)));
  const facts = await timed("extract", () => drain(api.extract(files.more)));
  await timed("writeExtracted", () => bytesOf((target) => api.writeExtracted(facts, target)));
  await timed("tuneCorpus", () => api.tuneCorpus(files.corpus, { trials: 1, dim: 50 }));
  await timed("checkKernels", () => api.checkKernels("simd"));
  return times;
}
