import simd from "../../src/kernels/builds/simd.js";

export const builtIn = () => Uint8Array.fromBase64(simd);

const EXPORT_SECTION = 7;

const leb = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...leb(value >>> 7)]);

/** The built-in build with other exports. `change` edits a map from each name to its function's index. */
export function withExports(change) {
  const bytes = builtIn();
  let at = 8;
  const number = () => {
    let value = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      value |= (bytes[at] & 127) << shift;
      more = bytes[at++] > 127;
    }
    return value;
  };
  while (bytes[at++] !== EXPORT_SECTION) at = number() + at;
  const start = at;
  const end = number() + at;
  const exported = new Map();
  for (let count = number(); count > 0; count--) {
    const length = number();
    const name = Buffer.from(bytes.subarray(at, at + length)).toString();
    at += length + 1;
    exported.set(name, number());
  }
  change(exported);
  const entries = [...exported].flatMap(([name, index]) => [name.length, ...Buffer.from(name), 0, ...leb(index)]);
  const section = [...leb(exported.size), ...entries];
  return Uint8Array.from([...bytes.subarray(0, start), ...leb(section.length), ...section, ...bytes.subarray(end)]);
}

/** A module that imports nothing. Its `abiVersion` and `heapBase` are one function, of these instructions. */
export function standalone(...instructions) {
  const section = (id, ...content) => [id, content.length + 1, id === EXPORT_SECTION ? 2 : 1, ...content];
  const exported = ["abiVersion", "heapBase"].flatMap((name) => [name.length, ...Buffer.from(name), 0, 0]);
  const [type, declaration] = [section(1, 0x60, 0, 1, 0x7f), section(3, 0)];
  const code = section(10, instructions.length + 2, 0, ...instructions, 0x0b);
  return Uint8Array.of(
    ...builtIn().subarray(0, 8),
    ...type,
    ...declaration,
    ...section(EXPORT_SECTION, ...exported),
    ...code,
  );
}

/** A build in which one kernel is another. */
export const withSwap = (name, other) => withExports((exported) => exported.set(name, exported.get(other)));
