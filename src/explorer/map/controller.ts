import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { Painter, type Scene } from "./painter.js";

const MOST_ZOOM = 400;
const KEY_STEP = 60;
const KEY_ZOOM = 1.5;
/** Fitting a few points zooms no further than leaves about this many others in view. */
const COMPANY = 40;

/** Repaints the canvas as its scene changes, and as the user zooms, pans and points. */
export class MapController {
  readonly #painter: Painter;
  readonly #zoom = zoom<HTMLCanvasElement, unknown>().scaleExtent([0.7, MOST_ZOOM]);
  readonly #selection;
  readonly #resizes = new ResizeObserver(() => this.update({}));
  readonly #ended = new AbortController();
  #frame = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private scene: Scene,
    onPick: (point: number) => void,
  ) {
    this.#painter = new Painter(canvas);
    this.#selection = select(canvas).call(this.#zoom.on("zoom", () => this.update({})));
    this.#resizes.observe(canvas);
    const { signal } = this.#ended;
    const pick = (x: number, y: number) => {
      const point = this.#painter.pointAt(x, y);
      if (point !== undefined) onPick(point);
    };
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.update({}), { signal });
    canvas.onclick = ({ offsetX, offsetY }) => pick(offsetX, offsetY);
    canvas.onpointerleave = () => this.update({ hovered: undefined });
    canvas.onpointermove = ({ offsetX, offsetY, buttons }) => {
      const hovered = buttons ? undefined : this.#painter.pointAt(offsetX, offsetY);
      if (hovered !== this.scene.hovered) this.update({ hovered });
      canvas.style.cursor = hovered === undefined ? "" : "pointer";
    };
    canvas.onkeydown = (event) => {
      const pan = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      const factor = { "+": KEY_ZOOM, "=": KEY_ZOOM, "-": 1 / KEY_ZOOM }[event.key];
      const step = KEY_STEP / zoomTransform(canvas).k;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (pan) this.#zoom.translateBy(this.#selection, pan[0] * step, pan[1] * step);
      else if (factor) this.zoomBy(factor);
      else if (event.key === "0") this.showAll();
      else return;
      event.preventDefault();
    };
  }

  update(change: Partial<Scene>): void {
    this.scene = { ...this.scene, ...change };
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#painter.paint(this.scene, zoomTransform(this.canvas)));
  }

  zoomBy(factor: number): void {
    this.#zoom.scaleBy(this.#selection, factor);
  }

  showAll(): void {
    this.#zoom.transform(this.#selection, zoomIdentity);
  }

  /** Zooms to the question and its answers. */
  showMarked(): void {
    const { places, asked, answers } = this.scene;
    if (asked.length + answers.length === 0 || places.length === 0) return;
    const sizes = [this.canvas.clientWidth, this.canvas.clientHeight];
    const [across, down] = ([0, 1] as const).map((axis) => {
      const values = [...asked, ...answers].map((point) => this.#painter.unzoomed(places[2 * point + axis], axis));
      const [least, most] = [Math.min(...values), Math.max(...values)];
      return { middle: (least + most) / 2, zoom: (0.7 * sizes[axis]) / (most - least) };
    });
    const factor = Math.max(1, Math.min(across.zoom, down.zoom, 3 * Math.sqrt(places.length / 2 / COMPANY)));
    const centred = zoomIdentity.translate(sizes[0] / 2, sizes[1] / 2).scale(factor);
    this.#zoom.transform(this.#selection, centred.translate(-across.middle, -down.middle));
  }

  end(): void {
    cancelAnimationFrame(this.#frame);
    this.#resizes.disconnect();
    this.#ended.abort();
  }
}
