import { useEffect, useState } from "preact/hooks";
import { evaluate, type Evaluation, type Graph, readGraph, splitGraph, train } from "../../browser/index.js";
import { grouped } from "../../core/numbers.js";
import { Bar, Figures, FileButton, Problem } from "../controls.js";
import { useJob } from "../hooks.js";
import { counted, shown } from "../text.js";
import { TrainingCharts } from "../work-view.js";
import type { PanelProps } from "./panel.js";

const MOST_ROWS = 500;

function Report({ evaluation, basis }: { evaluation: Evaluation; basis: string }) {
  const { mrr, hits1, hits10, queries, skipped, seen, relations } = evaluation;
  return (
    <>
      <Figures figures={{ MRR: mrr.toFixed(3), "Hits@1": hits1.toFixed(3), "Hits@10": hits10.toFixed(3) }} />
      <p class="hint">
        Filtered ranks of {counted(queries, "question")} from {basis}.
        {skipped > 0 && ` ${grouped(skipped)} more have a label that the model lacks.`}
        {seen > 0 && ` The model was trained on ${counted(seen, "of these facts", "of these facts")}.`}
      </p>
      <table>
        <thead>
          <tr>
            <th>Relation</th>
            <th class="number">Questions</th>
            <th class="number">Hits@10</th>
            <th class="number">MRR</th>
          </tr>
        </thead>
        <tbody>
          {relations.slice(0, MOST_ROWS).map((row) => (
            <tr>
              <td class="label">{shown(row.relation, row.name)}</td>
              <td class="number">{grouped(row.queries)}</td>
              <td class="number">{row.hits10.toFixed(2)}</td>
              <td class="number">
                {row.mrr.toFixed(2)}
                <Bar share={row.mrr} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {relations.length > MOST_ROWS && <p class="hint">These are the {MOST_ROWS} commonest relations.</p>}
    </>
  );
}

export function QualityPanel({ subject, choices: { encoding, skipBadLines }, isShown }: PanelProps) {
  const { graph, history } = subject;
  const model = subject.model!;
  const [report, setReport] = useState<Parameters<typeof Report>[0]>();
  const [fraction, setFraction] = useState<number>();
  const job = useJob();
  const onProgress = (progress: { fraction?: number }) => setFraction(progress.fraction);

  function measure(basis: string, prepare: (signal: AbortSignal) => Promise<{ facts: Graph; judged?: typeof model }>) {
    setFraction(undefined);
    job.start(async (signal) => {
      const { facts, judged = model } = await prepare(signal);
      setReport({ basis, evaluation: await evaluate(judged, facts, { signal, onProgress }) });
    });
  }

  /** The model has learnt every fact, so only another one can be tested on them. */
  async function trainTwin(signal: AbortSignal) {
    const facts = await splitGraph(graph!);
    const { model: kind, dim, updates } = model.settings;
    const options = { ...model.options, model: kind, dim, signal, onProgress };
    return { facts, judged: await train(facts, { ...options, updates: model.training?.updates ?? updates }) };
  }

  useEffect(() => {
    if (!isShown || report || job.isRunning) return;
    const { entities, relations, heldOut } = model;
    if (graph?.test) measure("test facts that training never saw", async () => ({ facts: graph }));
    else if (heldOut.length > 0) {
      const facts = { name: subject.name, entities, relations, facts: heldOut };
      measure("the validation facts that steered training", async () => ({ facts }));
    }
  }, [isShown]);

  const onFiles = (files: File[]) =>
    measure(files[0].name, async (signal) => ({ facts: await readGraph(files, { encoding, skipBadLines, signal }) }));
  return (
    <>
      {job.isRunning && <progress aria-label="Measuring" value={fraction} />}
      <Problem error={job.error} />
      {report && <Report {...report} />}
      {!report && !job.isRunning && <p>Quality is measured on facts that a model has not seen.</p>}
      <div class="actions">
        {graph && !graph.test && (
          <button class="button primary" onClick={() => measure("a tenth held out of a second run", trainTwin)}>
            Measure on a split
          </button>
        )}
        <FileButton onFiles={onFiles}>Measure on a file</FileButton>
      </div>
      {history && isShown && <TrainingCharts history={history} />}
    </>
  );
}
