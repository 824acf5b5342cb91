// Times every graph kernel, SIMD beside scalar, at each row length: node bench/kernels.js [DIM...]
import { timeKernels } from "../dist/index.js";

const dims = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [50, 96, 512];
const table = {};
for (const dim of dims) {
  for (const { kernel, rates } of await timeKernels({ dim })) {
    const cell = `${(rates.simd / 1e9).toFixed(1)} (${(rates.simd / rates.scalar).toFixed(1)}×)`;
    table[kernel] = { ...table[kernel], [`d = ${dim}`]: cell };
  }
}
console.log("Billions of elements a second with SIMD, and how many times the scalar build's that is.");
console.table(table);
