import { Inflate } from "pako";
import { inPieces } from "../../formats/bytes/chunks.js";

/** Deflate expands up to a thousandfold, so only this much is decoded at a time. */
const STEP_BYTES = 1 << 14;

export async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const blocks: Uint8Array[] = [];
  const start = () => Object.assign(new Inflate({ windowBits: 31 }), { onData: blocks.push.bind(blocks) });
  let decoder = start();
  for await (const piece of inPieces(chunks, STEP_BYTES)) {
    // A decoder goes on to the next member only within one piece. Zeros after a member are padding.
    if (decoder.ended && piece[0] !== 0) decoder = start();
    if (!decoder.push(piece)) throw new Error(decoder.msg);
    yield* blocks.splice(0);
  }
  if (!decoder.ended) throw new Error("unexpected end of file");
}
