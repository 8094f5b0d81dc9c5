import { useEffect } from "preact/hooks";
import type { Document } from "../../src/record/parts.ts";
import { useKept, useKeptList } from "../kept.ts";
import { BLANK, type Filled, type Upload } from "./draft.ts";

/** What the user has put in the form. It is stored under `key`, unless it was `filled` in from a run. */
export function useStoredForm(key: string, filled?: Filled) {
  const [draft, change] = useKept(filled ? null : key, filled?.draft ?? BLANK);
  const [uploads, setUploads] = useKeptList<Upload>(filled ? null : key, filled?.uploads);
  const [files, setFiles] = useKeptList<Document>(filled ? null : "to-check", filled?.files);

  // Tabs share the store, and one that sends its question clears it. A different question here is put back.
  useEffect(() => {
    const restore = async ({ key: changed, oldValue, newValue }: StorageEvent) => {
      if (filled || changed !== key || newValue !== null || !draft.question) return;
      if (JSON.parse(oldValue ?? "{}").question === draft.question) return;
      await setUploads(uploads ?? []);
      change(draft);
    };
    addEventListener("storage", restore);
    return () => removeEventListener("storage", restore);
  });
  return { draft, change, uploads, setUploads, files, setFiles };
}
