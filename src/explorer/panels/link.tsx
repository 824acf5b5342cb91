import { useMemo, useState } from "preact/hooks";
import { createLinker, type EntityLink, type Linker } from "../../browser/index.js";
import { Bar, Problem } from "../controls.js";
import { percent } from "../text.js";
import { type PanelProps, useAnswers } from "./panel.js";

/** A longer text is for `kbvec link`. */
const MOST_CHARACTERS = 20_000;

function Marked({ text, links }: { text: string; links: EntityLink[] }) {
  return (
    <p class="linked">
      {links.map((link, at) => (
        <>
          {text.slice(links[at - 1]?.end ?? 0, link.start)}
          <mark title={link.label}>{link.text}</mark>
        </>
      ))}
      {text.slice(links.at(-1)?.end ?? 0)}
    </p>
  );
}

export function LinkPanel(props: PanelProps) {
  const { vectors, examples } = props.subject;
  const [text, setText] = useState(examples.text ?? "");
  const made = useMemo<{ linker?: Promise<Linker>; text: string }>(() => ({ text: "" }), [vectors]);

  async function link(signal: AbortSignal) {
    const links = await (await (made.linker ??= createLinker(vectors, vectors.options))).link(text, { signal });
    if (!signal.aborted) made.text = text;
    return links;
  }

  const { value: links, error } = useAnswers(props, [], link, [text]);
  const isTooLong = text.length >= MOST_CHARACTERS;
  return (
    <>
      <label class="field">
        Paste some text
        <textarea
          rows={4}
          maxLength={MOST_CHARACTERS}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      {isTooLong && <p class="hint">Only this much fits here. The command kbvec link takes any length.</p>}
      <Problem error={error} />
      {links && made.text && <Marked text={made.text} links={links} />}
      {links?.length === 0 && made.text && <p class="hint">It found no entity that it is sure enough of.</p>}
      <ol class="results" aria-label="Links">
        {links?.map(({ start, text: mention, label, score }) => (
          <li key={start}>
            <button class="row" onClick={() => props.onLabel(label)}>
              <span class="label">
                {mention} <i>means</i> {label}
              </span>
              <Bar share={score} />
              <span class="number">{percent(score)}</span>
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}
