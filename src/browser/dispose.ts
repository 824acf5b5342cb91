// The build puts this in place of `Symbol.dispose`. Where a browser lacks that, esbuild's `using` looks for this key.
const dispose = Reflect.get(Symbol, "dispose") ?? Symbol.for("Symbol.dispose");

export { dispose as "Symbol.dispose" };
