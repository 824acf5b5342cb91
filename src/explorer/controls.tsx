// Small parts that several views share.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { clamp } from "../core/numbers.js";
import type * as Charts from "./charts.js";
import { useOutcome } from "./hooks.js";
import { messageOf } from "./text.js";

export function Problem({ error }: { error: unknown }) {
  return error ? (
    <p class="problem" role="alert">
      {messageOf(error)}
    </p>
  ) : null;
}

interface FileButtonProps {
  onFiles(files: File[]): void;
  primary?: boolean;
  accept?: string;
  children: ComponentChildren;
}

export function FileButton({ onFiles, primary, accept, children }: FileButtonProps) {
  function onChange({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const files = [...input.files!];
    // So that the same file can be chosen again.
    input.value = "";
    if (files.length > 0) onFiles(files);
  }
  return (
    <label class={primary ? "button primary" : "button"}>
      {children}
      <input class="unseen" type="file" multiple={!accept} accept={accept} onChange={onChange} />
    </label>
  );
}

interface CheckProps {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
}

export function Check({ checked, onChange, children }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {children}
    </label>
  );
}

export function Bar({ share }: { share: number }) {
  return (
    <span class="bar" aria-hidden="true">
      <span style={{ width: `${100 * clamp(share, 0, 1)}%` }} />
    </span>
  );
}

export function Figures({ figures }: { figures: Record<string, string> }) {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A chart that fills its box's width. */
export function Chart({ draw, data }: { draw(charts: typeof Charts, width: number): Element; data: unknown }) {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const { value: charts, error } = useOutcome(() => import("./charts.js"), []);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(Math.round(contentRect.width)));
    observer.observe(box.current!);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    // Each chart is drawn in a task of its own.
    const timer = setTimeout(() => charts && width > 0 && box.current?.replaceChildren(draw(charts, width)));
    return () => clearTimeout(timer);
  }, [charts, width, data]);
  return error ? <Problem error={error} /> : <div class="chart" ref={box} />;
}

interface TabsProps<Name> {
  label: string;
  names: readonly Name[];
  chosen: Name;
  onChoose(name: Name): void;
}

/** The panels that go with it have the id `panel-NAME`. */
export function Tabs<Name extends string>({ label, names, chosen, onChoose }: TabsProps<Name>) {
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: names.length - 1 }[event.key];
    if (!step) return;
    const next = (names.indexOf(chosen) + step) % names.length;
    onChoose(names[next]);
    ((event.currentTarget as Element).children[next] as HTMLElement).focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button
          key={name}
          role="tab"
          aria-selected={name === chosen}
          aria-controls={`panel-${name}`}
          tabIndex={name === chosen ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
