import { useEffect, useRef, useState } from "preact/hooks";
import { type Site, SITE_FILES } from "../core/site.js";
import { Problem } from "./controls.js";
import { useDrop } from "./drop.js";
import { useJob, useOutcome } from "./hooks.js";
import { KernelsView } from "./kernels-view.js";
import { type Choices, type Opener, openFiles, openFolder, openStored, type Status } from "./opening.js";
import { StartView } from "./start-view.js";
import type { Subject } from "./subject.js";
import { SubjectView } from "./subject-view.js";
import { counted } from "./text.js";
import { WorkView } from "./work-view.js";

/** Reports come faster than anyone reads them. */
const REDRAW_MILLISECONDS = 150;

export function App() {
  const [view, setView] = useState<"start" | "subject" | "kernels">("start");
  const [choices, setChoices] = useState<Choices>({});
  const [subject, setSubject] = useState<Subject>();
  const [status, setStatus] = useState<Status>();
  const [kernelFile, setKernelFile] = useState<File>();
  const stop = useRef<AbortController>(undefined);
  const job = useJob();
  const { value: site } = useOutcome<Site>(async () => (await fetch(SITE_FILES.site)).json(), []);

  function open(opener: Opener) {
    const controller = (stop.current = new AbortController());
    let last = { stage: "" as string | undefined, time: 0 };
    function report(next: Status) {
      // Work that was replaced may still take a step.
      if (stop.current !== controller) return;
      if (next.stage === last.stage && performance.now() - last.time < REDRAW_MILLISECONDS) return;
      last = { stage: next.stage, time: performance.now() };
      setStatus(next);
    }
    setStatus(undefined);
    setView("start");
    job.start(async (signal) => {
      const opened = await opener({ choices, signal, stop: controller.signal, report });
      signal.throwIfAborted();
      setSubject(opened);
      setView("subject");
    });
  }

  function takeFiles(files: File[]) {
    if (!files[0].name.endsWith(".wasm")) return open(openFiles(files));
    setKernelFile(files[0]);
    setView("kernels");
  }

  const isOver = useDrop({ onFiles: takeFiles, onFolder: (name, files) => open(openFolder(name, files)) });
  useEffect(() => {
    if (site?.model) open((work) => openStored(site.model!, SITE_FILES.model, work));
  }, [site]);

  const link = (to: typeof view, text: string) => (
    <button aria-current={view === to && "page"} onClick={() => setView(to)}>
      {text}
    </button>
  );
  return (
    <div class={isOver ? "page dropping" : "page"}>
      <header>
        <span class="brand">
          <img src="icon.svg" alt="" width="26" height="26" /> kbvec
        </span>
        <nav>
          {link("start", "Open")}
          {subject && link("subject", "Explore")}
          {link("kernels", "Kernels")}
        </nav>
        <span class="machine">
          {crossOriginIsolated ? counted(navigator.hardwareConcurrency, "thread") : "1 worker"} in this browser
        </span>
      </header>
      <main>
        {view === "start" && job.isRunning && (
          <WorkView key={stop.current} status={status} onStop={() => stop.current!.abort()} onCancel={job.cancel} />
        )}
        {view === "start" && !job.isRunning && (
          <StartView site={site} choices={choices} onChoices={setChoices} onFiles={takeFiles} onOpen={open}>
            <Problem error={job.error} />
          </StartView>
        )}
        {subject && <SubjectView key={subject} subject={subject} choices={choices} hidden={view !== "subject"} />}
        <KernelsView
          hidden={view !== "kernels"}
          file={kernelFile}
          onFile={setKernelFile}
          kernels={choices.kernels}
          onKernels={(kernels) => setChoices((old) => ({ ...old, kernels }))}
        />
      </main>
    </div>
  );
}
