// Seeded changes to a stored file's content, after which its checksums are right again. Written from docs/files.md.
import { crc32 } from "node:zlib";

const TYPES = { F64: Float64Array, F32: Float32Array, U32: Uint32Array, I32: Int32Array, U8: Uint8Array };
const NUMBERS = [0, 1, 2, 7, 255, 1e5, 2 ** 31, 2 ** 32 - 1, -1, 0.5, 1e-42, 3e38, NaN, Infinity];
const VALUES = [undefined, null, 0, 1, -1, 0.5, 1e9, 1e300, "", "plain", "complex", "constructor", true, [], [1], {}];

function parse(bytes) {
  const start = 8 + Number(bytes.readBigUInt64LE(0));
  const { __metadata__: own, checksums: _, ...entries } = JSON.parse(bytes.subarray(8, start));
  const tensors = Object.entries(entries).map(([name, { dtype, shape, data_offsets: span }]) => {
    const { buffer } = new Uint8Array(bytes.subarray(start + span[0], start + span[1]));
    return { name, dtype, shape, data: new TYPES[dtype](buffer) };
  });
  return { own, metadata: JSON.parse(own.metadata), tensors };
}

/** For tensors of under a MiB, which have one checksum each. */
function encode({ own, metadata, tensors }) {
  const bodies = tensors.map(({ data }) => Buffer.from(data.buffer)).filter((body) => body.length > 0);
  const sums = new Uint32Array(1 + bodies.length);
  const header = { __metadata__: { ...own, metadata: JSON.stringify(metadata) } };
  let end = 0;
  for (const { name, dtype, shape, data } of [
    { name: "checksums", dtype: "U32", shape: [sums.length], data: sums },
    ...tensors,
  ]) {
    header[name] = { dtype, shape, data_offsets: [end, (end += data.byteLength)] };
  }
  const opening = Buffer.concat([Buffer.alloc(8), Buffer.from(JSON.stringify(header))]);
  opening.writeBigUInt64LE(BigInt(opening.length - 8));
  sums.set([opening, ...bodies].map((bytes) => crc32(bytes)));
  return Buffer.concat([opening, Buffer.from(sums.buffer), ...bodies]);
}

/** Every member of a JSON value, as its parent and its key. */
const placesIn = (value) =>
  typeof value === "object" && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

function setNumber({ tensors }, { below, pick }) {
  const { name, data } = pick(tensors);
  const at = below(data.length);
  data[at] = below(3) ? pick(NUMBERS) : data[below(data.length)] + below(2);
  return `${name}[${at}] = ${data[at]}`;
}

function fill({ tensors }, { pick }) {
  const { name, data } = pick(tensors);
  return `all of ${name} = ${data.fill(pick(NUMBERS))[0]}`;
}

function reshape({ tensors }, { below, pick }) {
  const tensor = pick(tensors);
  const axis = below(tensor.shape.length);
  tensor.shape[axis] = pick([0, 1, tensor.shape[axis] >> 1, tensor.shape[axis] + 1]);
  if (below(4) === 0) tensor.shape = pick([[], [tensor.data.length]]);
  const length = tensor.shape.reduce((count, size) => count * size, 1);
  tensor.data = new TYPES[tensor.dtype](length).map((_, at) => tensor.data[at] ?? 0);
  return `${tensor.name} has shape [${tensor.shape}]`;
}

function retype({ tensors }, { pick }) {
  const tensor = pick(tensors);
  tensor.dtype = pick(Object.keys(TYPES));
  tensor.data = TYPES[tensor.dtype].from(tensor.data);
  return `${tensor.name} is ${tensor.dtype}`;
}

function drop({ tensors }, { below }) {
  return `no ${tensors.splice(below(tensors.length), 1)[0].name}`;
}

function setMetadata({ metadata }, { pick }) {
  const [parent, key] = pick(placesIn(metadata));
  parent[key] = pick(VALUES);
  return `${key}: ${JSON.stringify(parent[key])}`;
}

/** The changed file, and the change in words. */
export function forge(sample, random) {
  const file = parse(sample);
  const change = random.pick([setNumber, setNumber, fill, reshape, retype, drop, setMetadata, setMetadata])(
    file,
    random,
  );
  return { bytes: encode(file), change };
}
