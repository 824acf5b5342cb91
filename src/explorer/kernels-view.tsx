import { useEffect, useState } from "preact/hooks";
import { checkKernels, type Conformance, type KernelTiming, timeKernels } from "../browser/index.js";
import { Chart, FileButton, Problem } from "./controls.js";
import { useJob } from "./hooks.js";
import type { Choices } from "./opening.js";
import { messageOf } from "./text.js";

interface Props {
  hidden: boolean;
  file?: File;
  onFile(file: File): void;
  kernels: Choices["kernels"];
  onKernels(kernels: Choices["kernels"]): void;
}

const BUILDS: Record<string, string> = { simd: "SIMD", scalar: "scalar", custom: "yours" };
/** For each kernel of each build. */
const SECONDS = 0.015;

function Timings({ timings }: { timings: KernelTiming[] }) {
  const builds = Object.keys(timings[0].rates);
  return (
    <div class="card">
      <p class="legend">
        {builds.map((build) => (
          <span class={build}>{BUILDS[build]}</span>
        ))}
      </p>
      <Chart data={timings} draw={(charts, width) => charts.timingChart(timings, width)} />
      <details>
        <summary>As a table</summary>
        <table>
          <tr>
            <th>Billion elements a second</th>
            {builds.map((build) => (
              <th class="number">{BUILDS[build]}</th>
            ))}
          </tr>
          {timings.map(({ kernel, rates }) => (
            <tr>
              <td class="label">{kernel}</td>
              {builds.map((build) => (
                <td class="number">{(rates[build] / 1e9).toPrecision(3)}</td>
              ))}
            </tr>
          ))}
        </table>
      </details>
    </div>
  );
}

function Verdict({ name, conformance: { verdict, summary, kernels } }: { name: string; conformance: Conformance }) {
  const faults = kernels.filter(({ cause }) => cause);
  return (
    <div class={verdict === "wrong" ? "problem" : "notice"} role={verdict === "wrong" ? "alert" : "status"}>
      {name}: {summary}
      {faults.length > 1 && (
        <details>
          <summary>All differences</summary>
          {faults.map(({ kernel, cause }) => (
            <p>
              <strong>{kernel}</strong>: {cause}
            </p>
          ))}
        </details>
      )}
    </div>
  );
}

export function KernelsView({ hidden, file, onFile, kernels, onKernels }: Props) {
  const [own, setOwn] = useState<{ name: string; bytes: Uint8Array; conformance: Conformance }>();
  const [timings, setTimings] = useState<KernelTiming[]>();
  const [fraction, setFraction] = useState<number>();
  const job = useJob();
  const usable = own?.conformance.verdict === "wrong" ? undefined : own?.bytes;
  const onProgress = (progress: { fraction?: number }) => setFraction(progress.fraction);

  useEffect(() => {
    if (!file) return;
    setOwn(undefined);
    setTimings(undefined);
    if (kernels instanceof Uint8Array) onKernels(undefined);
    job.start(async (signal) => {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const conformance = await checkKernels(bytes, { signal, onProgress }).catch((error) => {
        throw new Error(`${file.name}: ${messageOf(error)}`);
      });
      setOwn({ name: file.name, bytes, conformance });
    });
  }, [file]);

  const time = async (signal: AbortSignal) =>
    setTimings(await timeKernels({ kernels: usable, seconds: SECONDS, signal, onProgress }));
  const choices: [string, Choices["kernels"]][] = [
    ["fastest built in", undefined],
    ["scalar", "scalar"],
  ];
  if (usable) choices.push(["yours", usable]);
  return (
    <section class="narrow kernels" hidden={hidden}>
      <h1 class="hero">Kernels</h1>
      <p class="lead">
        Every loop over numbers is a WebAssembly kernel, built with SIMD and without. Load a build of your own to check
        it against them, time it, and train with it.
      </p>
      <div class="actions">
        <button class="button primary" disabled={job.isRunning} onClick={() => job.start(time)}>
          Time the kernels
        </button>
        <FileButton accept=".wasm" onFiles={([chosen]) => onFile(chosen)}>
          Load a .wasm
        </FileButton>
        {job.isRunning && (
          <button class="button" onClick={job.cancel}>
            Cancel
          </button>
        )}
      </div>
      {job.isRunning && <progress aria-label="Progress" value={fraction} />}
      <Problem error={job.error} />
      {own && <Verdict {...own} />}
      <fieldset class="segments">
        <legend>For what you open next, use</legend>
        {choices.map(([title, choice]) => (
          <label>
            <input
              class="unseen"
              type="radio"
              name="kernels"
              checked={choice === kernels}
              onChange={() => onKernels(choice)}
            />
            {title}
          </label>
        ))}
      </fieldset>
      {timings && <Timings timings={timings} />}
    </section>
  );
}
