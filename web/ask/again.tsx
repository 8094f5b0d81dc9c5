import type { Setup } from "../../src/record/parts.ts";
import { Section } from "../../src/report/html/pieces.tsx";
import { api } from "../api.ts";
import { Problem } from "../problem.tsx";
import { useTexts } from "../texts.ts";
import { useLoaded } from "../work.ts";
import { formFrom } from "./draft.ts";
import { AskForm } from "./form.tsx";

/** The form again, filled in with a run's question, files and options. */
export function Again({ setup }: { setup: Setup }) {
  const texts = useTexts().texts.run;
  const { value, error } = useLoaded(() => Promise.all([api.offer(), api.attachments(setup.id)]));
  // A follow-up holds all that it inherited, so it can stand in for the run that it follows.
  const earlier = setup.follows ? { ...setup, id: setup.follows.id } : undefined;
  return (
    <Section id="again" title={setup.check ? texts.checkAgain : texts.askAgain} note={texts.againNote}>
      <Problem error={error} />
      {value && <AskForm offer={value[0]} earlier={earlier} filled={formFrom(setup, ...value)} />}
    </Section>
  );
}
