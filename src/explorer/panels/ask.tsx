import { useState } from "preact/hooks";
import type { Graph, Prediction, Question, Reason } from "../../browser/index.js";
import { Bar, Check, Problem } from "../controls.js";
import { LabelField } from "../label-field.js";
import { percent, shown } from "../text.js";
import { type PanelProps, useAnswers } from "./panel.js";

const ROLES = { head: "Head", relation: "Relation", tail: "Tail" } as const;
type Role = keyof typeof ROLES;
const roles = Object.keys(ROLES) as Role[];

const HINT = "Best first, each with its chance of being a true fact and not a random one. Open one to see its support.";

/** Why a chance may be higher than the one above it. */
const ORDERS = {
  entity: "The order uses this question alone. A chance also uses the reverse question, so the two can disagree.",
  relation: "The order also counts how often these entities have each relation, so it can disagree with the chances.",
};

const isOutOfStep = (answers: Prediction[]) =>
  answers.slice(1).some(({ probability }, at) => {
    const above = answers[at].probability;
    return probability > above && percent(probability) !== percent(above);
  });

/** Whether a fact is among the graph's test facts, which the model has never seen. */
function isTestFact(graph: Graph | undefined, { head, relation, tail }: Question): boolean {
  if (!graph?.test) return false;
  const ids = [graph.entities.lookup(head!), graph.relations.lookup(relation!), graph.entities.lookup(tail!)];
  return graph.test.some(
    (id, at, test) => at % 3 === 0 && id === ids[0] && test[at + 1] === ids[1] && test[at + 2] === ids[2],
  );
}

function Reasons({ reasons }: { reasons: Reason[] }) {
  if (reasons.length === 0) return <p class="hint">No known fact of this relation shares its head or its tail.</p>;
  return (
    <ul class="reasons" aria-label="Supporting facts">
      {reasons.map(({ head, relation, tail, headName, relationName, tailName, weight }) => (
        <li>
          <span>
            {shown(head, headName)} <i>{shown(relation, relationName)}</i> {shown(tail, tailName)}
          </span>
          <span class="number">{percent(weight)}</span>
        </li>
      ))}
    </ul>
  );
}

function Answer({ answer, isFirst, isTest }: { answer: Prediction; isFirst: boolean; isTest: boolean }) {
  const { label, name, probability, known, reasons } = answer;
  return (
    <details open={isFirst}>
      <summary class="row">
        <span class="label" title={label}>
          {shown(label, name)}
          {known && <span class="tag">known</span>}
          {!known && isTest && <span class="tag good">true, unseen</span>}
        </span>
        <Bar share={probability} />
        <span class="number">{percent(probability)}</span>
      </summary>
      {reasons ? <Reasons reasons={reasons} /> : <p class="hint">This model was saved without its facts.</p>}
    </details>
  );
}

export function AskPanel(props: PanelProps) {
  const { graph, ranked, examples } = props.subject;
  const model = props.subject.model!;
  const [given, setGiven] = useState({ head: "", relation: "", tail: "", ...examples.question });
  const [asked, setAsked] = useState(roles.find((role) => !given[role])!);
  const [novel, setNovel] = useState(false);
  const hasFacts = model.facts.length > 0;
  const question = { ...given, [asked]: undefined };
  const isWhole = roles.every((role) => role === asked || given[role]);
  const {
    value: answers,
    error,
    isStale,
  } = useAnswers(
    props,
    [question.head ?? "", question.tail ?? ""],
    async () => (isWhole ? model.predict(question, { novel, explain: hasFacts }) : undefined),
    [question.relation, asked, novel],
  );

  /** The best answer fills the gap that was there, so that there is a question at once. */
  function ask(role: Role) {
    setGiven({ ...given, [asked]: (isStale ? undefined : answers?.[0]?.label) ?? given[asked] });
    setAsked(role);
  }

  return (
    <>
      <fieldset class="segments">
        <legend>Ask for the</legend>
        {roles.map((role) => (
          <label>
            <input class="unseen" type="radio" name="asked" checked={role === asked} onChange={() => ask(role)} />
            {role}
          </label>
        ))}
      </fieldset>
      <div class="fields">
        {roles
          .filter((role) => role !== asked)
          .map((role) => (
            <LabelField
              key={role}
              title={ROLES[role]}
              labels={role === "relation" ? model.relations : model.entities}
              order={role === "relation" ? undefined : ranked}
              value={given[role]}
              onChoose={(label) => setGiven((old) => ({ ...old, [role]: label }))}
            />
          ))}
      </div>
      {hasFacts && (
        <Check checked={novel} onChange={setNovel}>
          Leave out known facts
        </Check>
      )}
      <p class="hint">{isWhole ? HINT : "Fill in both fields."}</p>
      {answers && isOutOfStep(answers) && <p class="hint">{ORDERS[asked === "relation" ? asked : "entity"]}</p>}
      <Problem error={error} />
      <ol class="results" aria-label="Answers">
        {answers?.map((answer, at) => (
          <li key={answer.label}>
            <Answer
              answer={answer}
              isFirst={at === 0}
              isTest={!isStale && isTestFact(graph, { ...given, [asked]: answer.label })}
            />
          </li>
        ))}
      </ol>
    </>
  );
}
