import { useEffect, useRef, useState } from "preact/hooks";
import { countFacts } from "../graph/graph.js";
import { prepareCompletion } from "./completion.js";
import { Problem, Tabs } from "./controls.js";
import { useJob, useOutcome } from "./hooks.js";
import { MapView } from "./map/view.js";
import { AskPanel } from "./panels/ask.js";
import { LinkPanel } from "./panels/link.js";
import type { PanelProps, Spotlight } from "./panels/panel.js";
import { QualityPanel } from "./panels/quality.js";
import { AnalogyPanel, NeighborsPanel } from "./panels/similar.js";
import type { Subject } from "./subject.js";
import { counted, MODELS } from "./text.js";

const PANELS = {
  Ask: AskPanel,
  Neighbours: NeighborsPanel,
  Analogy: AnalogyPanel,
  Quality: QualityPanel,
  Link: LinkPanel,
};
type PanelName = keyof typeof PANELS;

function summaryOf({ model, vectors, graph }: Subject): string[] {
  const { size, dim } = vectors;
  if (!model) return [counted(size, "label"), counted(dim, "dimension")];
  const { facts, relations, training } = model;
  const skipped = graph?.report?.skippedLines;
  return [
    counted(size, "entity", "entities"),
    counted(relations.size, "relation"),
    ...(facts.length > 0 ? [counted(countFacts(facts), "fact")] : []),
    ...(skipped ? [`${counted(skipped, "bad line")} skipped`] : []),
    MODELS[model.settings.model],
    ...(training ? [`${training.stopped ? "stopped after" : "trained in"} ${training.seconds.toFixed(1)} s`] : []),
  ];
}

export function SubjectView({
  subject,
  choices,
  hidden,
}: Pick<PanelProps, "subject" | "choices"> & { hidden: boolean }) {
  const { name, model, vectors, examples } = subject;
  const names: PanelName[] = model ? ["Ask", "Neighbours", "Analogy", "Quality"] : ["Neighbours", "Analogy", "Link"];
  const [chosen, setChosen] = useState<PanelName>(examples.text ? "Link" : names[0]);
  const [label, setLabel] = useState(examples.label!);
  const [spotlight, setSpotlight] = useState<Spotlight>();
  const saving = useJob();
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => title.current!.focus(), []);
  useOutcome((signal) => prepareCompletion(vectors.labels, signal), []);

  function onLabel(picked: string) {
    setLabel(picked);
    setChosen("Neighbours");
  }

  const fileName = `${name.replace(/(\.\w+)+( and \d+ more)?$/, "").toLowerCase()}.safetensors`;
  const shared: Omit<PanelProps, "isShown"> = { subject, choices, label, onLabel, onSpotlight: setSpotlight };
  return (
    <section class="subject" hidden={hidden}>
      <div class="heading">
        <div>
          <h1 ref={title} tabIndex={-1}>
            {name}
          </h1>
          <p>{summaryOf(subject).join(" · ")}</p>
        </div>
        <button class="button" onClick={() => saving.start(() => (model ?? vectors).save(fileName))}>
          Download {model ? "model" : "vectors"}
        </button>
        <Problem error={saving.error} />
      </div>
      <div class="card panels">
        <Tabs label="Questions" names={names} chosen={chosen} onChoose={(each) => setChosen(each)} />
        {names.map((each) => {
          const Panel = PANELS[each];
          return (
            <div key={each} id={`panel-${each}`} role="tabpanel" aria-label={each} hidden={each !== chosen}>
              <Panel {...shared} isShown={each === chosen} />
            </div>
          );
        })}
      </div>
      <MapView subject={subject} spotlight={spotlight} onPick={onLabel} />
    </section>
  );
}
