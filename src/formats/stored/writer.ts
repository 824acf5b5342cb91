import type { Target } from "../../core/io.js";
import { sum } from "../../core/numbers.js";
import { type ChecksumFiles, crc32Of } from "./checksums.js";
import { blockCount, CHECKSUMS, elementCount, encodeHeader } from "./header.js";
import { blocksOf, bytesOf, dtypeOf, type TensorFile, widthOf } from "./tensors.js";

/**
 * Streams the tensors from where they lie, so they must not change until it is done. Equal content gives equal bytes.
 * Returns the file's digest.
 */
export async function writeTensorFile(files: ChecksumFiles, target: Target, file: TensorFile): Promise<number> {
  for (const [name, { shape, data }] of Object.entries(file.tensors)) {
    if (name === CHECKSUMS || name === "__metadata__") throw new RangeError(`The tensor name "${name}" is reserved.`);
    if (elementCount(shape) !== data.length) throw new RangeError(`Tensor "${name}" does not have shape [${shape}].`);
  }
  // The widest elements come first, which keeps every tensor aligned. The checksums come as late as that allows, so
  // that floats on disk are read only once.
  const tensors = Object.entries(file.tensors)
    .map(([name, tensor]) => ({ name, ...tensor }))
    .sort((a, b) => widthOf(b.data) - widthOf(a.data) || (a.name < b.name ? -1 : 1));
  const [wide, narrow] = [true, false].map((isWide) => tensors.filter(({ data }) => widthOf(data) > 1 === isWide));
  const checksums = new Uint32Array(1 + sum(tensors.map(({ data }) => blockCount(data.length * widthOf(data)))));

  let end = 0;
  const table = { name: CHECKSUMS, shape: [checksums.length], data: checksums };
  const entries = [...wide, table, ...narrow].map(({ name, shape, data }) => {
    const start = end;
    end += data.length * widthOf(data);
    return { name, dtype: dtypeOf(data), shape, start, end };
  });

  const crc32 = await crc32Of(files);
  let next = 0;
  const summed = (block: Uint8Array) => {
    checksums[next++] = crc32(block);
    return block;
  };
  function* chunks(): Generator<Uint8Array> {
    yield summed(encodeHeader({ kind: file.kind, metadata: file.metadata, entries }));
    for (const { data } of wide) for (const block of blocksOf(data)) yield summed(block);
    const rest = narrow.flatMap(({ data }) => Array.from(blocksOf(data), summed));
    yield* [bytesOf(checksums), ...rest];
  }
  await files.write(target, chunks());
  return crc32(bytesOf(checksums));
}
