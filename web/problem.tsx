import { messageOf } from "../src/record/errors.ts";
import { inert } from "../src/report/inert.ts";
import { Unreachable } from "./api.ts";
import type { Texts } from "./texts/english.ts";
import { useTexts } from "./texts.ts";

/** The server names a wrong field as its API does, and the form has other words for it. */
function explain(error: unknown, texts: Texts): string {
  if (error instanceof Unreachable) return texts.unreachable;
  const message = inert(messageOf(error));
  const field = /^The (?:option |field )?([\w.]+) is wrong/.exec(message)?.[1] ?? "";
  return Object.entries(texts.wrong).find(([name]) => field.startsWith(name))?.[1] ?? message;
}

export function Problem({ error }: { error: unknown }) {
  const { texts } = useTexts();
  if (!error) return null;
  return (
    <div class="notice bad" role="alert">
      {(error instanceof AggregateError ? error.errors : [error]).map((one, index) => (
        <p key={index}>{explain(one, texts)}</p>
      ))}
    </div>
  );
}
