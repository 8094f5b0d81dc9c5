import { useEffect } from "preact/hooks";
import { composeCheck } from "../../src/protocols/check/report/compose.ts";
import { checkSoFar } from "../../src/protocols/check/result.ts";
import type { Setup } from "../../src/record/parts.ts";
import type { State } from "../../src/record/state.ts";
import { composeReport } from "../../src/report/compose.ts";
import type { View } from "../../src/report/document.ts";
import { IsLazy, Section } from "../../src/report/html/pieces.tsx";
import { Report } from "../../src/report/html/report.tsx";
import { inert } from "../../src/report/inert.ts";
import { type Scene, sceneOfRun } from "../../src/report/scene.ts";
import { recipients, stopped } from "../../src/report/sections/details.ts";
import { api, Unreachable } from "../api.ts";
import { Again } from "../ask/again.tsx";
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

function viewOfCheck(scene: Scene, state: State): View {
  const view = composeCheck(checkSoFar(state, scene.lang), { isPartial: state.status !== "finished" });
  const about = [...view.about, ...(scene.live ? recipients(scene) : [])];
  return { ...view, about, blocks: [...stopped(scene), ...view.blocks] };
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
  const scene = sceneOfRun(state, entries, { lang, live });
  const actions = !live && <Actions state={state} onResumed={() => journal.connect()} />;
  return (
    <IsLazy.Provider value={true}>
      <Report view={state.setup.check ? viewOfCheck(scene, state) : composeReport(scene)} live={live} actions={actions}>
        <div class="screen-only">
          {!live && !state.decision && <Again setup={state.setup} />}
          <Calls entries={entries} />
          {state.decision && <FollowUp earlier={state.setup} />}
        </div>
      </Report>
      <StatusBar scene={scene} isOffline={isOffline} />
    </IsLazy.Provider>
  );
}
