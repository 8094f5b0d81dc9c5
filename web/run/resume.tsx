import { useState } from "preact/hooks";
import type { Setup } from "../../src/record/parts.ts";
import { api } from "../api.ts";
import { BLANK, type Draft, limitsOf } from "../ask/draft.ts";
import { BudgetFields, Models } from "../ask/options.tsx";
import { Problem } from "../problem.tsx";
import { useTexts } from "../texts.ts";
import { useAction, useLoaded } from "../work.ts";

/** Goes on with a stopped run. What is left alone stays as the run had it. */
export function Resume({ setup, onResumed }: { setup: Setup; onResumed(): Promise<void> }) {
  const { texts } = useTexts();
  const { busy, error, act } = useAction();
  const { value: offer } = useLoaded(api.offer);
  const [draft, setDraft] = useState(BLANK);
  const change = (fields: Partial<Draft>) => setDraft({ ...draft, ...fields });
  const models = draft.models ?? [];
  const places = new Set(offer?.models.filter(({ id }) => models.includes(id)).map((model) => model.destination));
  const resume = () => api.resume(setup.id, { models, ...limitsOf(draft) }).then(onResumed);
  return (
    <>
      <button type="button" class="button primary" aria-disabled={busy} onClick={() => busy || act(resume)}>
        {texts.run.resume}
      </button>
      {offer && (
        <details>
          <summary>{texts.run.resumeOtherwise}</summary>
          <Models offer={offer} chosen={models} change={change} />
          {places.size > 0 && (
            <p class="hint">
              {texts.recipients.text}:{" "}
              {[...places].map((place) => (place === "this machine" ? texts.recipients.thisMachine : place)).join(", ")}
            </p>
          )}
          <div class="limits">
            <BudgetFields usual={setup} draft={draft} change={change} />
          </div>
        </details>
      )}
      <Problem error={error} />
    </>
  );
}
