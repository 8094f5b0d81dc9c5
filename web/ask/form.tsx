import type { Setup } from "../../src/record/parts.ts";
import { inert } from "../../src/report/inert.ts";
import { api, type Offer, runPath } from "../api.ts";
import { useKept, useKeptList } from "../kept.ts";
import { Problem } from "../problem.tsx";
import { useTexts } from "../texts.ts";
import { useAction, useLoaded } from "../work.ts";
import { Documents } from "./documents.tsx";
import { BLANK, draftKey, toRequest, type Upload } from "./draft.ts";
import { Limits, Models, Protocols, SearchChoice } from "./options.tsx";
import { Recipients } from "./recipients.tsx";

const ACTIVITY_MS = 1500;

/** The embedded model's download, which the first run has to wait for. It goes on through a reload. */
function Download() {
  const { texts } = useTexts();
  const { value } = useLoaded(api.activity, "", ACTIVITY_MS);
  if (!value) return null;
  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  return (
    <label class="download small">
      {inert(value.task)} · {texts.ask.progress(megabytes(value.doneBytes), megabytes(value.totalBytes))}
      <progress value={value.doneBytes} max={value.totalBytes} />
    </label>
  );
}

/** A new question or, given the `earlier` run, a follow-up. */
export function AskForm({ offer, earlier }: { offer: Offer; earlier?: Setup }) {
  const texts = useTexts().texts.ask;
  const [draft, change] = useKept(draftKey(earlier?.id), BLANK);
  const [uploads, setUploads] = useKeptList<Upload>(draftKey(earlier?.id));
  const starting = useAction();
  const reading = useAction();
  const request = toRequest(draft, uploads ?? [], offer, earlier);
  // Without its documents, a question could be searched for on the web when the user meant it to stay here.
  const isReady = uploads !== null && !reading.busy && !starting.busy;

  const start = async () => {
    if (request.models.length === 0) throw new Error(texts.noModel);
    const { id } = await api.start(request);
    change(null);
    await setUploads([]);
    location.assign(runPath(id));
  };
  return (
    <form
      class="ask"
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady) starting.act(start);
      }}
    >
      <div class="sheet">
        <textarea
          required
          rows={2}
          dir="auto"
          aria-label={texts.question}
          placeholder={earlier ? texts.followPlaceholder : texts.placeholder}
          value={draft.question}
          onInput={({ currentTarget }) => change({ question: currentTarget.value })}
          onKeyDown={(event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit();
          }}
        />
        <div class="choices">
          <Protocols draft={draft} change={change} />
          <Models offer={offer} chosen={request.models} change={change} />
          {draft.protocol === "colosseum" && (
            <SearchChoice offer={offer} chosen={request.search?.[0]} change={change} />
          )}
          <Documents
            uploads={uploads ?? []}
            setUploads={setUploads}
            reading={reading}
            takesReferences={draft.protocol === "colosseum"}
          />
          <Limits offer={offer} draft={draft} change={change} />
        </div>
      </div>
      <div class="send">
        <Recipients request={request} offer={offer} earlier={earlier} />
        <button type="submit" class="button primary" aria-disabled={!isReady}>
          {starting.busy ? texts.starting : texts.submit[draft.protocol]}
        </button>
        {(starting.busy || !earlier) && <Download />}
        <Problem error={starting.error} />
        {!earlier && offer.notices.length > 0 && (
          <div class="before">
            <h2 class="label">{texts.notices}</h2>
            {offer.notices.map((notice) => (
              <p key={notice} class="small faint" lang="en">
                {inert(notice)}
              </p>
            ))}
          </div>
        )}
      </div>
    </form>
  );
}
