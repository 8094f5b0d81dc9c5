import { useCallback, useState } from "preact/hooks";
import { PROFILES } from "../../src/protocols/registry.ts";
import { inert } from "../../src/report/inert.ts";
import { api } from "../api.ts";
import { Problem } from "../problem.tsx";
import { useTexts } from "../texts.ts";
import type { useAction } from "../work.ts";
import type { Draft, Upload } from "./draft.ts";
import { Choice } from "./options.tsx";

interface Props {
  uploads: Upload[];
  setUploads(uploads: Upload[]): Promise<void>;
  reading: ReturnType<typeof useAction>;
  draft: Draft;
  change(fields: Partial<Draft>): void;
}

/** The server keeps one reference for each name, so a second file of that name gets a number. */
function freeName(name: string, taken: Upload[]): string {
  let free = name;
  for (let copy = 2; taken.some((upload) => upload.name === free); copy++)
    free = name.replace(/(\.[^.]*)?$/, ` (${copy})$1`);
  return free;
}

export function Documents({ uploads, setUploads, reading, draft, change }: Props) {
  const kind = draft.protocol;
  const [isPasting, setPasting] = useState(false);
  const { texts, words } = useTexts();
  const { documents } = texts;
  const { searches, subject } = PROFILES[kind];
  const roles: Upload["role"][] = !searches
    ? ["material"]
    : subject === "document"
      ? ["trusted"]
      : ["trusted", "material"];
  // Where nothing is searched, references are taken as material, but a check must not take material as evidence.
  const shown = uploads.filter(({ role }) => kind !== "check" || role === "trusted");

  const focusIfAsked = useCallback((box: HTMLElement | null) => void (isPasting && box?.focus()), [isPasting]);
  const add = async (files: File[], role: Upload["role"]) => {
    const read = await Promise.allSettled(files.map(api.read));
    const all = [...uploads];
    for (const result of read)
      if (result.status === "fulfilled") all.push({ ...result.value, name: freeName(result.value.name, all), role });
    await setUploads(all);
    const refused = read.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
    if (refused.length > 0) throw new AggregateError(refused);
  };
  return (
    <Choice name={words.documents}>
      {roles.map((role) => (
        <label key={role} class="chip add">
          <input
            type="file"
            multiple
            disabled={reading.busy}
            onChange={({ currentTarget }) => {
              const files = [...(currentTarget.files ?? [])];
              currentTarget.value = "";
              reading.act(() => add(files, role));
            }}
          />
          {documents.add[role]}
        </label>
      ))}
      {subject === "question" &&
        (isPasting || draft.pasted ? (
          <textarea
            class="pasted"
            rows={5}
            spellcheck={false}
            aria-label={documents.paste}
            placeholder={documents.pasteHint}
            value={draft.pasted}
            ref={focusIfAsked}
            onFocus={() => setPasting(true)}
            onInput={({ currentTarget }) => change({ pasted: currentTarget.value })}
          />
        ) : (
          <button type="button" class="chip add" onClick={() => setPasting(true)}>
            {documents.paste}
          </button>
        ))}
      <p class="hint" role="status">
        {reading.busy ? documents.reading : searches && documents.hint[subject]}
      </p>
      {shown.map((upload) => (
        <div key={upload.name} class="upload">
          <span>
            {inert(upload.name)} <span class="faint">{documents.size(upload.text.length)}</span>
          </span>
          <select
            aria-label={documents.roleOf(inert(upload.name))}
            value={searches ? upload.role : "material"}
            disabled={reading.busy}
            onChange={({ currentTarget }) => {
              const role = currentTarget.value as Upload["role"];
              setUploads(uploads.map((other) => (other === upload ? { ...upload, role } : other)));
            }}
          >
            {roles.map((role) => (
              <option key={role} value={role}>
                {documents.role[role]}
              </option>
            ))}
          </select>
          <button
            type="button"
            class="link"
            disabled={reading.busy}
            aria-label={`${documents.remove}: ${inert(upload.name)}`}
            onClick={() => setUploads(uploads.filter((other) => other !== upload))}
          >
            {documents.remove}
          </button>
        </div>
      ))}
      <Problem error={reading.error} />
    </Choice>
  );
}
