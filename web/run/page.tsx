import { useEffect } from "preact/hooks";
import { CheckView } from "../../src/protocols/check/report/view.tsx";
import { checkSoFar } from "../../src/protocols/check/result.ts";
import type { Setup } from "../../src/record/parts.ts";
import { Section } from "../../src/report/html/pieces.tsx";
import { Report, SentTo, Stopped } from "../../src/report/html/report.tsx";
import { setScene } from "../../src/report/html/scene.ts";
import { inert } from "../../src/report/inert.ts";
import { api, Unreachable } from "../api.ts";
import { AskForm } from "../ask/form.tsx";
import { Problem } from "../problem.tsx";
import { useTexts } from "../texts.ts";
import { useFragment, useLoaded } from "../work.ts";
import { Actions } from "./actions.tsx";
import { Calls } from "./calls.tsx";
import { useJournal } from "./journal.ts";
import { StatusBar } from "./status.tsx";

function FollowUp({ earlier }: { earlier: Setup }) {
  const texts = useTexts().texts.run;
  const { value: offer, error } = useLoaded(api.offer);
  return (
    <Section id="follow-up" title={texts.followUp} note={texts.followNote}>
      <Problem error={error} />
      {offer && <AskForm offer={offer} earlier={earlier} />}
    </Section>
  );
}

export function RunPage({ id }: { id: string }) {
  const { lang, texts } = useTexts();
  const journal = useJournal(id);
  const { state, status, entries, isOffline, error } = journal;
  const question = state?.setup.question;
  useEffect(() => {
    if (question) document.title = `${inert(question)} · Colosseum`;
  }, [question]);
  useFragment(state !== null && status !== null);

  if (error || (isOffline && !status))
    return (
      <header class="question">
        <h1>{texts.run.missing}</h1>
        <Problem error={error ?? new Unreachable()} />
      </header>
    );
  if (!state || !status) return <p class="question faint">{texts.run.loading}</p>;

  const live = (status === "running" || status === "queued") && state.status !== "finished";
  const scene = setScene(state, entries, { lang, live });
  const actions = !live && <Actions state={state} onResumed={() => journal.connect()} />;
  const ending = (
    <div class="screen-only">
      <Calls entries={entries} />
      {state.decision && <FollowUp earlier={state.setup} />}
    </div>
  );
  const isPartial = state.status !== "finished";
  return (
    <>
      {state.setup.check ? (
        <CheckView
          report={checkSoFar(state, lang)}
          isPartial={isPartial}
          actions={actions || <SentTo scene={scene} />}
          notice={isPartial && !live && <Stopped scene={scene} />}
        >
          {ending}
        </CheckView>
      ) : (
        <Report scene={scene} actions={actions} links={[["prompts", texts.run.prompts]]}>
          {ending}
        </Report>
      )}
      <StatusBar scene={scene} isOffline={isOffline} />
    </>
  );
}
