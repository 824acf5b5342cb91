/** The parts that were asked for, or all of them. Without `required`, or with an unknown name, it shows the usage. */
export function choose(parts, wanted, required, usage) {
  if (required && wanted.every((name) => name in parts)) {
    return wanted.length > 0 ? wanted.map((name) => parts[name]) : Object.values(parts);
  }
  console.error(`Usage: ${usage} [${Object.keys(parts).join("] [")}]`);
  process.exit(2);
}
