import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isUrl } from "../../../evidence/text/kinds.ts";
import { type Note, note } from "../../../record/notes.ts";
import { listed } from "../../../run/intake.ts";
import type { Plan } from "../../../run/plan.ts";

/**
 * Where a search could return the document itself, given the digests of its text. A source with other text is never
 * the document, whatever its name. One with the same text is, unless the document is plainly another file.
 */
export function findItself(name: string, own: string[], plan: Plan): { locations: string[]; notes: Note[] } {
  const { digests = [] } = plan.backends.evidence;
  const placeOf = (location: string) => {
    const path = resolve(plan.inputs.cwd, location);
    return isUrl(location) ? location : existsSync(path) ? realpathSync(path) : null;
  };
  const place = placeOf(name);
  const same = digests.filter(([, digest]) => own.includes(digest)).map(([location]) => location);
  const itself = same.filter((location) => place === null || placeOf(location) === place);
  const twins = same.filter((location) => !itself.includes(location));
  return {
    locations: [...new Set([...(isUrl(name) ? [name] : []), ...itself])],
    notes: [
      ...(place === null && itself.length > 0 ? [note("check-itself", listed(itself))] : []),
      ...(twins.length > 0 ? [note("check-twin", listed(twins))] : []),
    ],
  };
}
