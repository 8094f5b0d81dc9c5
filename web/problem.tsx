import { messageOf } from "../src/record/errors.ts";
import { inert } from "../src/report/inert.ts";
import { Unreachable } from "./api.ts";
import { useTexts } from "./texts.ts";

export function Problem({ error }: { error: unknown }) {
  const { texts } = useTexts();
  if (!error) return null;
  return (
    <p class="notice bad" role="alert">
      {error instanceof Unreachable ? texts.unreachable : inert(messageOf(error))}
    </p>
  );
}
