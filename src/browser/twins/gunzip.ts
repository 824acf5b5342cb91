import { Inflate, type ZStream } from "pako";
import { inPieces } from "../../formats/bytes/chunks.js";

/** Deflate expands up to a thousandfold, so only this much is decoded at a time. */
const STEP_BYTES = 1 << 14;

export async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const blocks: Uint8Array[] = [];
  let stream!: ZStream;
  const hooks = { onStart: (started: ZStream) => (stream = started), onData: blocks.push.bind(blocks) };
  const start = () => Object.assign(new Inflate({ windowBits: 31 }), hooks);
  let decoder = start();
  let isPadding = false;
  for await (const piece of inPieces(chunks, STEP_BYTES)) {
    // A decoder goes on to the next member only within one piece. Zeros after a member are padding.
    isPadding ||= decoder.ended && piece[0] === 0;
    let unread = piece;
    if (!isPadding) {
      if (decoder.ended) decoder = start();
      if (!decoder.push(piece)) throw new Error(decoder.msg);
      yield* blocks.splice(0);
      unread = piece.subarray(stream.next_in);
      isPadding = unread.length > 0;
    }
    if (unread.some(Boolean)) throw new Error("more follows a gap of zeros");
  }
  if (!decoder.ended) throw new Error("unexpected end of file");
}
