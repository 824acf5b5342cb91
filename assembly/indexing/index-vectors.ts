/** The 64 random bits at one place of a key's stream (SplitMix64). */
function draw(key: u64, place: u64): u64 {
  let bits = key + place * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/** ±1/√k at k distinct places. */
function placeSigns(key: u64, dim: usize, nonzeros: usize, out: usize): void {
  const size: f32 = 1 / sqrt<f32>(f32(nonzeros));
  for (let place: u64 = 1; nonzeros > 0; place++) {
    const bits = draw(key, place);
    const at = out + 4 * usize(((bits >> 32) * u64(dim)) >> 32);
    if (load<f32>(at) !== 0) continue;
    store<f32>(at, bits & 1 ? size : -size);
    nonzeros--;
  }
}

/** Normal values of variance 1/dim, two at a time by the polar method. */
function fillGaussian(key: u64, dim: usize, out: usize): void {
  for (let place: u64 = 1, at: usize = 0; at < dim; place++) {
    const bits = draw(key, place);
    const x = f64(i32(bits)) / 2147483648;
    const y = f64(i32(bits >> 32)) / 2147483648;
    const square = x * x + y * y;
    if (square >= 1 || square === 0) continue;
    const scale = sqrt((-2 * Math.log(square)) / (square * f64(dim)));
    store<f32>(out + 4 * at++, f32(x * scale));
    if (at < dim) store<f32>(out + 4 * at++, f32(y * scale));
  }
}

/** Writes the index vector of a 64-bit key into a row of zeros. With no `nonzeros` it is Gaussian. */
export function indexVector(key: usize, dim: usize, nonzeros: usize, out: usize): void {
  if (nonzeros > 0) placeSigns(load<u64>(key), dim, min(nonzeros, dim), out);
  else fillGaussian(load<u64>(key), dim, out);
}
