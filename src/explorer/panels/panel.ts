import { useEffect } from "preact/hooks";
import { type Outcome, useOutcome } from "../hooks.js";
import type { Choices } from "../opening.js";
import type { Subject } from "../subject.js";

/** The labels that the map marks. */
export interface Spotlight {
  asked: string[];
  answers: string[];
}

export interface PanelProps {
  subject: Subject;
  choices: Choices;
  isShown: boolean;
  /** The label whose neighbours are shown. */
  label: string;
  onLabel(label: string): void;
  onSpotlight(spotlight: Spotlight): void;
}

/** Answers a question while its panel is shown, and marks the answers on the map. */
export function useAnswers<Answer extends { label: string }>(
  { isShown, onSpotlight }: PanelProps,
  asked: string[],
  answer: (signal: AbortSignal) => Promise<Answer[] | undefined>,
  inputs: unknown[] = [],
): Outcome<Answer[] | undefined> {
  const outcome = useOutcome(async (signal) => (isShown ? answer(signal) : undefined), [isShown, ...asked, ...inputs]);
  useEffect(() => {
    if (isShown && !outcome.isStale) onSpotlight({ asked, answers: outcome.value?.map(({ label }) => label) ?? [] });
  }, [outcome.isStale, outcome.value]);
  return outcome;
}
