/** Which bytes of a file are free. Gaps that touch are joined, and the first that is large enough is used. */
export class FreeSpace {
  /** How long the file has had to be. */
  size = 0;
  /** In rising order. The last has no end. */
  readonly #gaps = [{ start: 0, end: Infinity }];

  /** Returns where the bytes start. */
  take(bytes: number): number {
    const at = this.#gaps.findIndex(({ start, end }) => end - start >= bytes);
    const gap = this.#gaps[at];
    gap.start += bytes;
    if (gap.start === gap.end) this.#gaps.splice(at, 1);
    this.size = Math.max(this.size, gap.start);
    return gap.start - bytes;
  }

  giveBack(start: number, bytes: number): void {
    if (bytes === 0) return;
    const gaps = this.#gaps;
    const gap = { start, end: start + bytes };
    let at = gaps.findIndex((later) => later.start > start);
    if (gaps[at].start === gap.end) gap.end = gaps.splice(at, 1)[0].end;
    if (gaps[at - 1]?.end === start) gap.start = gaps.splice(--at, 1)[0].start;
    gaps.splice(at, 0, gap);
  }
}
