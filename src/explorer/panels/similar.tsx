import { useState } from "preact/hooks";
import type { Neighbor } from "../../browser/index.js";
import { Bar, Problem } from "../controls.js";
import type { Outcome } from "../hooks.js";
import { LabelField } from "../label-field.js";
import { shown } from "../text.js";
import { type PanelProps, useAnswers } from "./panel.js";

function Nearest({ outcome, subject, onLabel }: PanelProps & { outcome: Outcome<Neighbor[] | undefined> }) {
  const { value: found = [], error } = outcome;
  const isCosine = subject.vectors.metric === "cosine";
  return (
    <>
      <Problem error={error} />
      <ol class="results" aria-label="Nearest">
        {found.map(({ label, name, score }) => (
          <li key={label}>
            <button class="row" title={label} onClick={() => onLabel(label)}>
              <span class="label">{shown(label, name)}</span>
              <Bar share={isCosine ? score : found[0].score / score || 1} />
              <span class="number">{(isCosine ? score : -score).toFixed(2)}</span>
            </button>
          </li>
        ))}
      </ol>
      {found.length > 0 && <p class="hint">{isCosine ? "Cosines: higher" : "L1 distances: lower"} is more alike.</p>}
    </>
  );
}

export function NeighborsPanel(props: PanelProps) {
  const { subject, label, onLabel } = props;
  const { vectors, ranked } = subject;
  const outcome = useAnswers(props, [label], async () => (label ? vectors.neighbors(label) : undefined));
  return (
    <>
      <LabelField title="What is most like" labels={vectors.labels} order={ranked} value={label} onChoose={onLabel} />
      <Nearest {...props} outcome={outcome} />
    </>
  );
}

export function AnalogyPanel(props: PanelProps) {
  const { model, vectors, ranked, examples } = props.subject;
  const [terms, setTerms] = useState<string[]>(examples.analogy ?? ["", "", ""]);
  const [a, b, c] = terms;
  const outcome = useAnswers(props, terms, async () => (a && b && c ? vectors.analogy(a, b, c) : undefined));
  const best = outcome.value?.[0];
  return (
    <>
      <div class="fields pairs">
        {["This", "is to this", "as this"].map((title, at) => (
          <LabelField
            title={title}
            labels={vectors.labels}
            order={ranked}
            value={terms[at]}
            onChoose={(label) => setTerms((old) => old.with(at, label))}
          />
        ))}
        <p class="field">
          is to this
          <output>{best ? shown(best.label, best.name) : "?"}</output>
        </p>
      </div>
      {!(a && b && c) && <p class="hint">Fill in all three fields.</p>}
      {model && model.settings.model !== "transe" && (
        <p class="hint">An analogy adds an offset, so it suits TransE best. Choose that under Open, Settings.</p>
      )}
      <Nearest {...props} outcome={outcome} />
    </>
  );
}
