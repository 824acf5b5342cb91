import { InputError, KbvecError } from "../../core/errors.js";
import type { Input } from "../../core/io.js";
import { abandon, peekBytes } from "./chunks.js";

type Bytes = AsyncIterable<Uint8Array>;

async function* gunzip(chunks: Bytes): Bytes {
  yield* (await import("./gunzip.js")).gunzip(chunks);
}

async function* unbzip2(chunks: Bytes): Bytes {
  yield* (await import("./bzip2.js")).bunzip2(chunks);
}

async function* unzstd(chunks: Bytes): Bytes {
  yield* (await import("./zstd.js")).unzstd(chunks);
}

/** Each is told by its first bytes, written in hexadecimal. */
const CODECS: { name: string; magic: RegExp; decode?: (chunks: Bytes) => Bytes; advice?: string }[] = [
  { name: "gzip", magic: /^1f(8b|$)/, decode: gunzip },
  { name: "bzip2", magic: /^425a683[1-9](314159265359|177245385090|.{0,10}$)/, decode: unbzip2 },
  { name: "zstd", magic: /^(28b52ffd|5.2a4d18)/, decode: unzstd },
  { name: "xz", magic: /^fd377a585a00/ },
  { name: "7z", magic: /^377abcaf271c/ },
  { name: "zip", magic: /^504b0304/, advice: "Unpack it first, or if it is a spreadsheet save it as CSV." },
  { name: "Excel and Word", magic: /^d0cf11e0a1b11ae1/, advice: "Save it as CSV or plain text." },
];

/** The input's bytes, decompressed if they are gzip, bzip2 or zstd. A cut or damaged file is an error. */
export async function* readBytes({ name: file, chunks }: Input): AsyncGenerator<Uint8Array> {
  const { start, all } = await peekBytes(chunks, 10);
  const codec = CODECS.find(({ magic }) => magic.test(start.toHex()));
  if (!codec) return yield* all;
  if (!codec.decode) {
    await abandon(all);
    throw new InputError(`${codec.name} files are not read. ${codec.advice ?? "Unpack it first."}`, { file });
  }

  // Whatever the source throws, such as an abort, is no fault of the compressed data.
  let sourceFailure: unknown;
  async function* watched() {
    try {
      yield* all;
    } catch (error) {
      throw (sourceFailure = error);
    }
  }
  try {
    yield* codec.decode(watched());
  } catch (error) {
    if (sourceFailure || error instanceof KbvecError) throw sourceFailure ?? error;
    const { message } = error as Error;
    const fault = /unexpected (end|EOF)|truncated/i.test(message) ? "ends early" : `is damaged (${message})`;
    throw new InputError(`the ${codec.name} file ${fault}. Download or compress it again.`, { file });
  }
}
