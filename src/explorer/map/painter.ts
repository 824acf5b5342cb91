// Draws the map on a canvas. Points are numbered from the commonest, which is also the order in which they get labels.
import type { ZoomTransform } from "d3-zoom";
import { clamp } from "../../core/numbers.js";

export interface Scene {
  /** From −1 to 1. */
  places: Float32Array;
  groups?: Uint32Array;
  asked: number[];
  answers: number[];
  hovered?: number;
  textOf(point: number): string;
}

const COLORS = [
  [91, 124, 250],
  [240, 135, 60],
  [47, 166, 138],
  [222, 92, 140],
  [150, 110, 230],
  [214, 176, 48],
  [52, 168, 218],
  [124, 180, 72],
  [226, 92, 80],
];
const MARGIN = 24;
/** With more points in view than this, writing their pixels is far faster than drawing each. */
const MOST_DRAWN = 1500;
const MOST_LABELS = 70;
const MOST_TRIED = 400;
const MOST_CHARACTERS = 28;
const LINE = 15;
const REACH = 16;
const OPACITY = 0.8;

export class Painter {
  readonly #context: CanvasRenderingContext2D;
  #image?: ImageData;
  /** Where each point was last drawn, and those that were in view. */
  #screen = new Float32Array(0);
  #visible = new Uint32Array(0);

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.#context = canvas.getContext("2d", { willReadFrequently: true })!;
  }

  /** The point nearest to a place on the canvas, if one is within reach. */
  pointAt(x: number, y: number): number | undefined {
    let [best, least] = [undefined as number | undefined, REACH ** 2];
    for (const point of this.#visible) {
      const square = (this.#screen[2 * point] - x) ** 2 + (this.#screen[2 * point + 1] - y) ** 2;
      if (square < least) [best, least] = [point, square];
    }
    return best;
  }

  /** Where a coordinate lies on the canvas before any zoom. */
  unzoomed(value: number, axis: 0 | 1): number {
    const half = (axis ? this.canvas.clientHeight : this.canvas.clientWidth) / 2;
    return half + value * (half - MARGIN);
  }

  paint(scene: Scene, transform: ZoomTransform): void {
    const { canvas } = this;
    const context = this.#context;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width === 0 || height === 0) return;
    const scale = Math.min(2, devicePixelRatio);
    const [columns, lines] = [Math.round(width * scale), Math.round(height * scale)];
    if (canvas.width !== columns || canvas.height !== lines) [canvas.width, canvas.height] = [columns, lines];
    context.setTransform(scale, 0, 0, scale, 0, 0);

    this.#project(scene.places, transform, width, height);
    const radius = clamp(0.14 * Math.sqrt((width * height) / this.#visible.length), 1, 4.5);
    if (this.#visible.length > MOST_DRAWN) this.#stamp(scene, radius * scale, scale);
    else {
      context.clearRect(0, 0, width, height);
      for (const point of this.#visible) this.#dot(point, radius, `rgba(${colorOf(scene, point)},${OPACITY})`);
    }
    this.#annotate(scene, width, height);
  }

  #project(places: Float32Array, transform: ZoomTransform, width: number, height: number): void {
    const count = places.length / 2;
    if (this.#screen.length !== places.length) {
      [this.#screen, this.#visible] = [new Float32Array(places.length), new Uint32Array(count)];
    }
    const screen = this.#screen;
    const visible = new Uint32Array(this.#visible.buffer);
    const [left, top] = transform.apply([this.unzoomed(0, 0), this.unzoomed(0, 1)]);
    const [right, bottom] = transform.apply([this.unzoomed(1, 0), this.unzoomed(1, 1)]);
    let shown = 0;
    for (let point = 0; point < count; point++) {
      const x = (screen[2 * point] = left + (right - left) * places[2 * point]);
      const y = (screen[2 * point + 1] = top + (bottom - top) * places[2 * point + 1]);
      if (x >= 0 && x < width && y >= 0 && y < height) visible[shown++] = point;
    }
    this.#visible = visible.subarray(0, shown);
  }

  #stamp(scene: Scene, radius: number, scale: number): void {
    const { width, height } = this.canvas;
    if (this.#image?.width !== width || this.#image.height !== height) this.#image = new ImageData(width, height);
    const pixels = new Uint32Array(this.#image.data.buffer).fill(0);
    const reach = Math.ceil(radius - 0.5);
    const [offsets, alphas]: number[][] = [[], []];
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const cover = Math.min(1, radius + 0.5 - Math.hypot(dx, dy));
        if (cover <= 0.1) continue;
        offsets.push(dy * width + dx);
        alphas.push(Math.round(255 * OPACITY * cover));
      }
    }
    const [screen, visible] = [this.#screen, this.#visible];
    for (let at = 0; at < visible.length; at++) {
      const point = visible[at];
      const [x, y] = [Math.floor(screen[2 * point] * scale), Math.floor(screen[2 * point + 1] * scale)];
      if (x < reach || x >= width - reach || y < reach || y >= height - reach) continue;
      const color = colorOf(scene, point);
      const bits = color[0] | (color[1] << 8) | (color[2] << 16);
      for (let part = 0; part < offsets.length; part++) {
        const pixel = y * width + x + offsets[part];
        if (alphas[part] > pixels[pixel] >>> 24) pixels[pixel] = bits | (alphas[part] << 24);
      }
    }
    this.#context.putImageData(this.#image, 0, 0);
  }

  #dot(point: number, radius: number, color: string): void {
    const context = this.#context;
    context.beginPath();
    context.arc(this.#screen[2 * point], this.#screen[2 * point + 1], radius, 0, 2 * Math.PI);
    context.fillStyle = color;
    context.fill();
  }

  #annotate(scene: Scene, width: number, height: number): void {
    const [context, screen] = [this.#context, this.#screen];
    const style = getComputedStyle(this.canvas);
    const [ink, muted, paper] = ["--ink", "--muted", "--card"].map((name) => style.getPropertyValue(name));
    const { asked, answers, hovered } = scene;
    const marked = [...new Set([hovered ?? [], asked, answers].flat())];

    Object.assign(context, { strokeStyle: ink, lineWidth: 1, lineJoin: "round", textBaseline: "middle" });
    const from = asked.at(-1);
    answers.forEach((to, rank) => {
      if (from === undefined) return;
      context.globalAlpha = 0.6 / (1 + rank / 2);
      context.beginPath();
      context.moveTo(screen[2 * from], screen[2 * from + 1]);
      context.lineTo(screen[2 * to], screen[2 * to + 1]);
      context.stroke();
    });
    context.globalAlpha = 1;
    for (const point of marked.toReversed()) {
      const radius = asked.includes(point) ? 7 : 5;
      this.#dot(point, radius + 1.5, ink);
      this.#dot(point, radius, `rgb(${colorOf(scene, point)})`);
    }

    const taken = marked.map((point) => ({ x: screen[2 * point] - 5, y: screen[2 * point + 1], length: 8 }));
    const most = marked.length + taken.length + Math.min(MOST_LABELS, (width * height) / 9000);
    Object.assign(context, { strokeStyle: paper, lineWidth: 3.5 });
    for (const [at, point] of [...new Set([...marked, ...this.#visible.subarray(0, MOST_TRIED)])].entries()) {
      if (taken.length >= most) break;
      const isMarked = at < marked.length;
      if (at === 0 || at === marked.length) context.font = `${isMarked ? "600 13px" : "11.5px"} ${style.fontFamily}`;
      const whole = scene.textOf(point);
      const text = whole.length > MOST_CHARACTERS ? `${whole.slice(0, MOST_CHARACTERS - 1)}…` : whole;
      const length = context.measureText(text).width;
      const [centre, level, gap] = [screen[2 * point], screen[2 * point + 1], isMarked ? 11 : 6];
      const levels = isMarked ? [level, level - LINE, level + LINE] : [level];
      const spots = levels
        .flatMap((y) => [centre + gap, centre - gap - length].map((x) => ({ x, y, length })))
        .filter(({ x }) => x >= 0 && x + length <= width);
      // Other labels keep more distance, which spreads them over the map.
      const air = isMarked ? 0 : LINE;
      const isFree = ({ x, y }: { x: number; y: number }) =>
        !taken.some(
          (box) => Math.abs(box.y - y) < LINE + air && x < box.x + box.length + 4 + air && box.x < x + length + 4 + air,
        );
      const spot = spots.find(isFree) ?? (point === hovered || asked.includes(point) ? spots[0] : undefined);
      if (!spot) continue;
      taken.push(spot);
      const { x, y } = spot;
      context.fillStyle = isMarked ? ink : muted;
      context.strokeText(text, x, y);
      context.fillText(text, x, y);
    }
  }
}

const colorOf = ({ groups }: Scene, point: number) => COLORS[(groups?.[point] ?? 0) % COLORS.length];
