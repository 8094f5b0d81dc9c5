import type { Document } from "../../src/record/parts.ts";
import { inert } from "../../src/report/inert.ts";
import { api } from "../api.ts";
import { Problem } from "../problem.tsx";
import { useTexts } from "../texts.ts";
import type { useAction } from "../work.ts";
import type { Draft } from "./draft.ts";
import { Choice } from "./options.tsx";

interface Props {
  file: Document | undefined;
  setFiles(files: Document[]): Promise<void>;
  reading: ReturnType<typeof useAction>;
  draft: Draft;
  change(fields: Partial<Draft>): void;
}

/** The document to check, when it is a file and not pasted, and the day on which it was written. */
export function Subject({ file, setFiles, reading, draft, change }: Props) {
  const { check, documents } = useTexts().texts;
  return (
    <>
      <Choice name={check.subject}>
        <label class="chip add">
          <input
            type="file"
            disabled={reading.busy}
            onChange={({ currentTarget }) => {
              const chosen = currentTarget.files?.[0];
              currentTarget.value = "";
              if (chosen) reading.act(async () => setFiles([await api.read(chosen)]));
            }}
          />
          {check.upload}
        </label>
        <span class="faint" role="status">
          {reading.busy && documents.reading}
        </span>
        {file && (
          <div class="upload">
            <span>
              {inert(file.name)} <span class="faint">{documents.size(file.text.length)}</span>
            </span>
            <button
              type="button"
              class="link"
              aria-label={`${documents.remove}: ${inert(file.name)}`}
              onClick={() => setFiles([])}
            >
              {documents.remove}
            </button>
          </div>
        )}
        <Problem error={reading.error} />
      </Choice>
      <Choice name={check.date}>
        <input
          type="date"
          aria-label={check.date}
          value={draft.date}
          onInput={({ currentTarget }) => change({ date: currentTarget.value })}
        />
        <p class="hint">{check.dateHint}</p>
      </Choice>
      <Choice name={check.earlier}>
        <label class="chip">
          <input type="checkbox" checked={draft.fresh} onChange={() => change({ fresh: !draft.fresh })} />
          {check.fresh}
        </label>
        <p class="hint">{check.freshHint}</p>
      </Choice>
    </>
  );
}
