import { PROFILES, PROTOCOL_NAMES, QUESTION_PROTOCOLS } from "../../src/protocols/registry.ts";
import type { Setup } from "../../src/record/parts.ts";
import { inert } from "../../src/report/inert.ts";
import { noticeIn } from "../../src/report/notices.ts";
import { api, type Offer, runPath } from "../api.ts";
import { Problem } from "../problem.tsx";
import { useTexts } from "../texts.ts";
import { useAction, useLoaded } from "../work.ts";
import { Documents } from "./documents.tsx";
import { draftKey, type Filled, queriesOf, toCheckRequest, toRequest } from "./draft.ts";
import { Limits, Models, Protocols, SearchChoice } from "./options.tsx";
import { Recipients } from "./recipients.tsx";
import { useStoredForm } from "./stored-form.ts";
import { Subject } from "./subject.tsx";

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

/** A new question or check or, given the `earlier` run, a follow-up. */
export function AskForm({ offer, earlier, filled }: { offer: Offer; earlier?: Setup; filled?: Filled }) {
  const { lang, texts: all, wordsOf } = useTexts();
  const { ask: texts, check } = all;
  const notices = offer.notices.map((notice) => noticeIn(lang, notice));
  const { draft, change, uploads, setUploads, files, setFiles } = useStoredForm(draftKey(earlier?.id), filled);
  const starting = useAction();
  const reading = useAction();
  const readingFile = useAction();
  const isCheck = draft.protocol === "check";
  const file = isCheck ? files?.[0] : undefined;
  const request = toRequest(draft, uploads ?? [], offer, earlier);
  // Without its documents, a question could be searched for on the web when the user meant it to stay here.
  const isReady = uploads !== null && files !== null && !reading.busy && !readingFile.busy && !starting.busy;

  const startCheck = async () => {
    if (queriesOf(request, offer).services.length + request.attachments.length + offer.sources.length === 0)
      throw new Error(check.noEvidence);
    if (!file && /^\s*(?:https?:\/\/|www\.)\S+\s*$/i.test(draft.question)) throw new Error(check.isAddress);
    const document = file ?? { name: check.pasted, text: draft.question };
    const started = await api.check(toCheckRequest(request, document, draft));
    await setFiles([]);
    return started;
  };
  const start = async () => {
    if (request.models.length === 0) throw new Error(texts.noModel);
    const { id } = await (isCheck ? startCheck() : api.start(request));
    // A check sends no material and, if it is of a file, no question, so those stay for later.
    await setUploads(uploads?.filter(({ role }) => isCheck && role === "material") ?? []);
    change(null);
    if (isCheck) change({ pasted: draft.pasted, question: file ? draft.question : "" });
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
          required={!file}
          readOnly={file !== undefined}
          class={isCheck ? "document" : undefined}
          rows={2}
          dir="auto"
          aria-label={isCheck ? check.text : texts.question}
          placeholder={isCheck ? check.placeholder : earlier ? texts.followPlaceholder : texts.placeholder}
          value={file?.text ?? draft.question}
          onInput={({ currentTarget }) => change({ question: currentTarget.value })}
          onKeyDown={(event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit();
          }}
        />
        <div class="choices">
          <Protocols kinds={earlier ? QUESTION_PROTOCOLS : PROTOCOL_NAMES} draft={draft} change={change} />
          {isCheck && <Subject file={file} setFiles={setFiles} reading={readingFile} draft={draft} change={change} />}
          <Models offer={offer} chosen={request.models} change={change} />
          {PROFILES[draft.protocol].searches && (
            <SearchChoice offer={offer} chosen={request.search?.[0]} change={change} />
          )}
          <Documents uploads={uploads ?? []} setUploads={setUploads} reading={reading} draft={draft} change={change} />
          <Limits offer={offer} draft={draft} change={change} />
        </div>
      </div>
      <div class="send">
        <Recipients request={request} offer={offer} earlier={earlier} />
        <button type="submit" class="button primary" aria-disabled={!isReady}>
          {starting.busy ? texts.starting : wordsOf(draft.protocol).begin}
        </button>
        {(starting.busy || !earlier) && <Download />}
        <Problem error={starting.error} />
        {!earlier && !filled && notices.length > 0 && (
          <div class="before">
            <h2 class="label">{texts.notices}</h2>
            {notices.map(({ text, lang }) => (
              <p key={text} class="small faint" lang={lang}>
                {inert(text)}
              </p>
            ))}
          </div>
        )}
      </div>
    </form>
  );
}
