import { useId, useMemo, useState } from "preact/hooks";
import type { Labels } from "../browser/index.js";
import { complete } from "./completion.js";
import { shownAt } from "./text.js";

interface Props {
  title: string;
  labels: Labels;
  /** The order in which to suggest them. */
  order?: Uint32Array;
  value: string;
  onChoose(label: string): void;
}

/** A combobox of labels. What is typed counts once it is chosen, entered or left. */
export function LabelField({ title, labels, order, value, onChoose }: Props) {
  const id = useId();
  const [draft, setDraft] = useState<string>();
  const [active, setActive] = useState(0);
  const options = useMemo(() => (draft === undefined ? [] : complete(labels, draft, order)), [draft, labels]);
  const known = labels.find(value);

  function choose(label?: string) {
    setDraft(undefined);
    if (label !== undefined) onChoose(label);
  }

  function edit(text: string) {
    setDraft(text);
    setActive(text.trim() ? 0 : -1);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: active < 0 ? options.length : options.length - 1 }[event.key];
    if (event.isComposing) return;
    if (step !== undefined && draft === undefined) edit("");
    else if (step !== undefined) setActive((active + step) % Math.max(1, options.length));
    else if (event.key === "Enter") choose(active in options ? labels.at(options[active]) : draft);
    else if (event.key === "Escape") choose();
    else return;
    event.preventDefault();
  }

  return (
    <div class="field">
      <label for={id}>{title}</label>
      <input
        id={id}
        type="text"
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={options.length > 0}
        aria-controls={`${id}-list`}
        aria-activedescendant={active in options ? `${id}-${active}` : undefined}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        placeholder="?"
        value={draft ?? (known < 0 ? value : shownAt(labels, known))}
        onInput={(event) => edit(event.currentTarget.value)}
        onFocus={(event) => event.currentTarget.select()}
        onBlur={() => choose(draft)}
        onKeyDown={onKeyDown}
      />
      <ul id={`${id}-list`} role="listbox" aria-label={`${title} suggestions`} hidden={options.length === 0}>
        {options.map((option, at) => (
          <li
            key={option}
            id={`${id}-${at}`}
            role="option"
            aria-selected={at === active}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => choose(labels.at(option))}
          >
            {shownAt(labels, option)}
            {labels.nameOf(option) && <small>{labels.at(option)}</small>}
          </li>
        ))}
      </ul>
    </div>
  );
}
