// A partition's tiles as a file: their pieces end to end, and for each source a list of what they are.
import { lowerBound } from "../core/arrays.js";
import type { Floats } from "../core/floats.js";
import type { TensorReader } from "../formats/stored/reader.js";
import { flat, type TensorFile } from "../formats/stored/tensors.js";
import type { Block, Spool } from "./spool.js";
import type { Tile } from "./tiles.js";
import type { WeighedSource } from "./weighing.js";

/** The bands of a tile's rows and columns, and its piece's start and length in bytes. */
const FIELDS = 4;

/** The floats only carry the pieces' bits. */
function endToEnd(spool: Spool, pieces: readonly Block[]): Floats {
  const starts = new Float64Array(pieces.length + 1);
  pieces.forEach(({ byteLength }, at) => (starts[at + 1] = starts[at] + byteLength / 4));
  return {
    length: starts[pieces.length],
    subarray(start, end) {
      const words = new Int32Array(end - start);
      for (let at = lowerBound(starts, start + 1, 0, starts.length) - 1; starts[at] < end; at++) {
        const from = Math.max(start, starts[at]);
        words.set(spool.words(pieces[at]).subarray(from - starts[at], end - starts[at]), from - start);
      }
      return new Float32Array(words.buffer);
    },
  };
}

/** The pieces lie in the order in which a pass reads them. */
export function pairsFile(spool: Spool, sources: readonly WeighedSource[]): TensorFile {
  const inOrder = sources.flatMap(({ tiles }) => tiles).sort((a, b) => a.columnBand - b.columnBand);
  const starts = new Map<Tile, number>();
  inOrder.reduce((start, tile) => (starts.set(tile, start), start + tile.piece.byteLength), 0);
  const pieces = inOrder.map(({ piece }) => piece);
  const tensors: TensorFile["tensors"] = { pieces: flat(endToEnd(spool, pieces)) };
  for (const [place, { tiles }] of sources.entries()) {
    const list = new Float64Array(FIELDS * tiles.length);
    for (const [at, tile] of tiles.entries()) {
      list.set([tile.rowBand, tile.columnBand, starts.get(tile)!, tile.piece.byteLength], FIELDS * at);
    }
    tensors[`tiles.${place}`] = flat(list);
  }
  return { kind: "part", metadata: { sources: sources.map(({ name, turn }) => ({ name, turn })) }, tensors };
}

export async function readPairs(file: TensorReader) {
  const sources: WeighedSource[] = [];
  for (const [place, source] of (file.metadata.sources as Omit<WeighedSource, "tiles">[]).entries()) {
    const list = await file.read(`tiles.${place}`, Float64Array);
    const tiles = Array.from({ length: list.length / FIELDS }, (_, at): Tile => {
      const [rowBand, columnBand, start, byteLength] = list.subarray(FIELDS * at, FIELDS * (at + 1));
      return { rowBand, columnBand, piece: { start, byteLength } };
    });
    sources.push({ ...source, tiles });
  }
  const pieces = await file.floats("pieces", undefined, 0);
  function readInto({ start, byteLength }: Block, into: Uint8Array): void {
    const { buffer, byteOffset } = pieces.subarray(start! / 4, (start! + byteLength) / 4);
    into.set(new Uint8Array(buffer, byteOffset, byteLength));
  }
  return { sources, readInto };
}
