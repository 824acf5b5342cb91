import type { ComponentChildren } from "preact";
import { type Site, SITE_FILES } from "../core/site.js";
import { Check, FileButton } from "./controls.js";
import { Emblem } from "./emblem.js";
import { type Choices, type Opener, openText } from "./opening.js";
import { SAMPLES } from "./samples/index.js";
import { MODELS } from "./text.js";

interface Props {
  site?: Site;
  choices: Choices;
  onChoices(choices: Choices): void;
  onFiles(files: File[]): void;
  onOpen(opener: Opener): void;
  children: ComponentChildren;
}

function Settings({ choices, onChoices }: Pick<Props, "choices" | "onChoices">) {
  const input = (key: "dim" | "time" | "encoding", title: string, placeholder: string) => (
    <label class="field">
      {title}
      <input
        type={(key === "encoding" ? "text" : "number") as "text"}
        placeholder={placeholder}
        defaultValue={choices[key] ?? ""}
        onInput={({ currentTarget: { value } }) =>
          onChoices({ ...choices, [key]: value === "" ? undefined : key === "encoding" ? value : Number(value) })
        }
      />
    </label>
  );
  return (
    <details class="settings">
      <summary>Settings</summary>
      <div class="fields">
        <label class="field">
          Model
          <select
            value={choices.model ?? ""}
            onChange={({ currentTarget: { value } }) =>
              onChoices({ ...choices, model: (value || undefined) as Choices["model"] })
            }
          >
            <option value="">automatic</option>
            {Object.entries(MODELS).map(([name, title]) => (
              <option value={name}>{title}</option>
            ))}
          </select>
        </label>
        {input("dim", "Dimensions", "automatic")}
        {input("time", "Seconds to train", "automatic")}
        {input("encoding", "Encoding", "utf-8")}
      </div>
      <Check checked={!!choices.skipBadLines} onChange={(skipBadLines) => onChoices({ ...choices, skipBadLines })}>
        Skip bad lines
      </Check>
    </details>
  );
}

export function StartView({ site, choices, onChoices, onFiles, onOpen, children }: Props) {
  return (
    <section class="narrow">
      <div class="opening">
        <div>
          <h1 class="hero">Give it facts. Ask for the missing ones.</h1>
          <p class="lead">
            kbvec turns a knowledge graph into vectors, and answers questions with them. It all happens in this page:
            your files never leave your device.
          </p>
        </div>
        <Emblem />
      </div>
      {children}
      <h2>Try a sample</h2>
      <div class="samples">
        {SAMPLES.filter(({ needsWordnet }) => site?.wordnet || !needsWordnet).map(({ title, about, fact, open }) => (
          <button key={title} class="card" onClick={() => onOpen(open)}>
            <strong>{title}</strong>
            <span>{about}</span>
            <span class="fact">
              {fact.map((part) => (
                <span class={part === "?" ? "asked" : undefined}>{part}</span>
              ))}
            </span>
          </button>
        ))}
      </div>
      <h2>Or use your own</h2>
      <div class="drop">
        <p>
          <strong>Drop a graph or a model anywhere</strong>
          <br />
          Rows of head, relation and tail in TSV, CSV, JSON or Parquet; RDF; a folder of splits; or a file that kbvec
          saved.
        </p>
        <div class="actions">
          <FileButton primary onFiles={onFiles}>
            Choose a graph or model
          </FileButton>
          <FileButton onFiles={(files) => onOpen(openText(files))}>Learn from text</FileButton>
        </div>
      </div>
      <Settings choices={choices} onChoices={onChoices} />
      <footer>
        <a href="licences.txt">The page's licences</a>
        <a href="kbvec/licences.txt">The library's licences</a>
        {site?.wordnet && <a href={SITE_FILES.wordnetLicence}>WordNet 3.1, by Princeton University</a>}
      </footer>
    </section>
  );
}
