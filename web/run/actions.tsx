import { useRef } from "preact/hooks";
import type { State } from "../../src/record/state.ts";
import { api, apiPath } from "../api.ts";
import { draftKey } from "../ask/draft.ts";
import { forget } from "../kept.ts";
import { Problem } from "../problem.tsx";
import { useTexts } from "../texts.ts";
import { useAction } from "../work.ts";
import { Resume } from "./resume.tsx";

const FORMATS = { html: "HTML", md: "Markdown", json: "JSON" };

/** What can be done with a run that is not running. */
export function Actions({ state, onResumed }: { state: State; onResumed(): Promise<void> }) {
  const texts = useTexts().texts.run;
  const { error, act } = useAction();
  const dialog = useRef<HTMLDialogElement>(null);
  const { id } = state.setup;

  const remove = async () => {
    dialog.current?.close();
    await api.delete(id);
    await forget(draftKey(id));
    location.replace("/");
  };
  return (
    <div class="actions screen-only">
      {state.decision && (
        <a class="button" href="#follow-up">
          {texts.followUp}
        </a>
      )}
      {state.status === "finished" && (
        <span class="exports">
          {texts.export}
          {Object.entries(FORMATS).map(([format, name]) => (
            <a key={format} href={`${apiPath(id)}/export?format=${format}`} download>
              {name}
            </a>
          ))}
        </span>
      )}
      {state.status !== "finished" && <Resume setup={state.setup} onResumed={onResumed} />}
      {!state.decision && (
        <a class="button" href="#again">
          {state.setup.check ? texts.checkAgain : texts.askAgain}
        </a>
      )}
      <button type="button" class="link" onClick={() => dialog.current?.showModal()}>
        {texts.delete}
      </button>
      <dialog ref={dialog} aria-labelledby="delete-question">
        <p id="delete-question">
          {texts.confirmDelete} {state.decision && texts.followUpsKeep}
        </p>
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          {texts.keep}
        </button>
        <button type="button" class="button primary" onClick={() => act(remove)}>
          {texts.deleteForGood}
        </button>
      </dialog>
      <Problem error={error} />
    </div>
  );
}
