// Takes DBpedia's entities into Python as features: node main.js [DUMP], and then python features.py
// sample.ttl has the shape of DBpedia's mappingbased-objects_lang=en.ttl.bz2, which can take its place.
import { accumulate, exportVectors } from "kbvec";

const graph = process.argv[2] ?? new URL("sample.ttl", import.meta.url);
const vectors = await accumulate([], { graph, dim: 16 });
const { files } = await exportVectors(vectors, "dbpedia.npy", { format: "npy" });
console.log(`Wrote ${files.join(" and ")}.`);
