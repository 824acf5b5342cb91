import { useState } from "preact/hooks";
import { grouped } from "../core/numbers.js";
import { countFacts } from "../graph/graph.js";
import { Chart, Figures } from "./controls.js";
import type { Status } from "./opening.js";
import type { Moment } from "./subject.js";
import { counted } from "./text.js";

export function TrainingCharts({ history }: { history: Moment[] }) {
  const chart = (y: "loss" | "validationMrr", title: string, hint: string) => (
    <figure>
      <figcaption>
        <strong>{title}</strong> {hint}
      </figcaption>
      <Chart data={history} draw={(charts, width) => charts.trainingChart(history, y, width)} />
    </figure>
  );
  return (
    <div class="charts">
      {chart("loss", "Loss", "lower is better")}
      {chart("validationMrr", "Validation MRR", "1 is perfect")}
    </div>
  );
}

export function WorkView({ status, onStop, onCancel }: { status?: Status; onStop(): void; onCancel(): void }) {
  const { name = "Opening", stage = "starting", fraction, graph, history } = status ?? {};
  const [isStopping, setStopping] = useState(false);
  return (
    <section class="narrow">
      <div class="card work">
        <div class="heading">
          <div>
            <h1>{name}</h1>
            <p role="status">
              {stage[0].toUpperCase() + stage.slice(1)}
              {graph &&
                `: ${counted(countFacts(graph.facts), "fact")} about ${counted(graph.entities.size, "entity", "entities")}`}
            </p>
          </div>
          <div class="actions">
            {history && (
              <button class="button primary" disabled={isStopping} onClick={() => (setStopping(true), onStop())}>
                Stop and keep
              </button>
            )}
            <button class="button" onClick={onCancel}>
              Cancel
            </button>
          </div>
        </div>
        <progress aria-label="Progress" value={fraction} />
        {history && (
          <>
            <Figures
              figures={{
                "Facts seen": grouped(status!.updates ?? 0),
                Loss: status!.loss?.toFixed(3) ?? "–",
                "Validation MRR": status!.validationMrr?.toFixed(3) ?? "–",
                "Seconds left": status!.secondsLeft === undefined ? "–" : grouped(Math.max(0, status!.secondsLeft)),
              }}
            />
            <TrainingCharts history={history} />
          </>
        )}
      </div>
    </section>
  );
}
