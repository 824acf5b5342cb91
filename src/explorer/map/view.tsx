import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { pause } from "../../browser/pause.js";
import { grouped } from "../../core/numbers.js";
import { rowOf, type Table } from "../../vectors/table.js";
import { Problem } from "../controls.js";
import type { Spotlight } from "../panels/panel.js";
import type { Subject } from "../subject.js";
import { shownAt } from "../text.js";
import { MapController } from "./controller.js";
import type { MapRequest, MapUpdate } from "./worker.js";

/** Finding neighbours compares every pair, so the map takes the commonest labels that this many operations allow. */
const MOST_OPERATIONS = 1e12;
const MOST_POINTS = 100_000;
/** Rows are copied for the worker this many in a task. */
const COPIED_ROWS = 8192;

async function copyRows(table: Table, ids: Uint32Array) {
  const rows = new Float32Array(ids.length * table.dim);
  for (let point = 0; point < ids.length; point++) {
    if (point % COPIED_ROWS === 0) await pause();
    rows.set(rowOf(table, ids[point]), point * table.dim);
  }
  return rows;
}

interface Props {
  subject: Subject;
  spotlight?: Spotlight;
  onPick(label: string): void;
}

export function MapView({ subject: { model, vectors, ranked }, spotlight, onPick }: Props) {
  const { labels, dim, metric } = vectors;
  const ids = useMemo(() => ranked.subarray(0, Math.min(MOST_POINTS, Math.sqrt(MOST_OPERATIONS / dim))), [ranked]);
  const graph = model?.facts.length ? { ids, entityCount: labels.size, facts: model.facts } : undefined;
  const canvas = useRef<HTMLCanvasElement>(null);
  const map = useRef<MapController>(undefined);
  const [fraction, setFraction] = useState(0);
  const [failure, setFailure] = useState<unknown>();

  useEffect(() => {
    const texts: string[] = [];
    const textOf = (point: number) => (texts[point] ??= shownAt(labels, ids[point]));
    const scene = { places: new Float32Array(0), asked: [], answers: [], textOf };
    const controller = new MapController(canvas.current!, scene, (point) => onPick(labels.at(ids[point])));
    map.current = controller;
    const worker = new Worker("map-worker.js", { type: "module" });
    copyRows(vectors, ids).then(
      (rows) =>
        worker.postMessage({ ...vectors.options, rows, dim, metric, graph } satisfies MapRequest, [rows.buffer]),
      setFailure,
    );
    worker.onerror = (event) => setFailure(event.message ?? "The map's worker could not start.");
    worker.onmessage = ({ data: { fraction, failure, ...change } }: MessageEvent<MapUpdate>) => {
      if (change.places || change.groups) controller.update(change);
      if (fraction !== undefined) setFraction(fraction);
      if (failure) setFailure(failure);
      if (failure || fraction === 1) worker.terminate();
    };
    return () => {
      worker.terminate();
      controller.end();
    };
  }, []);

  useEffect(() => {
    const pointsOf = (list: string[] = []) =>
      list.map((label) => (label ? ids.indexOf(labels.lookup(label)) : -1)).filter((point) => point >= 0);
    map.current!.update({ asked: pointsOf(spotlight?.asked), answers: pointsOf(spotlight?.answers) });
  }, [spotlight]);

  const button = (text: string, name: string, action: (controller: MapController) => void) => (
    <button class="button" aria-label={name} title={name} onClick={() => action(map.current!)}>
      {text}
    </button>
  );
  const isBusy = fraction < 1 && !failure;
  return (
    <div class="card map" aria-busy={isBusy}>
      <canvas
        ref={canvas}
        tabIndex={0}
        role="img"
        aria-label="Map. Arrow keys pan, plus and minus zoom, 0 shows all."
      />
      <div class="actions">
        {button("+", "Zoom in", (controller) => controller.zoomBy(2))}
        {button("−", "Zoom out", (controller) => controller.zoomBy(0.5))}
        {button("All", "Show all", (controller) => controller.showAll())}
        {button("Answers", "Zoom to the answers", (controller) => controller.showMarked())}
      </div>
      <div class="caption">
        {isBusy && <progress aria-label="Arranging the map" value={fraction} />}
        <Problem error={failure} />
        <p class="hint">
          {ids.length < labels.size && `The ${grouped(ids.length)} commonest labels. `}
          {graph ? "Similar or linked entities" : "Similar vectors"} lie together and share a colour. Pick one to see
          its neighbours.
        </p>
      </div>
    </div>
  );
}
