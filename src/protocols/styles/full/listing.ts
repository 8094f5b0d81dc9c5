import { data, inOneRow, lines, oneLine } from "../../../prompts/text.ts";
import { withHeadingsRunIn, withoutHeadings } from "../../../record/headings.ts";
import { byId, type State, sourceOf } from "../../../record/state.ts";
import { commonPassages, describePassage, opening } from "../../common/briefing.ts";

/** Passages as a reader wants them: by source and in its order, with the source and each heading said once. */
export function listBySource(state: State, kind: string, ids: string[]): string | false {
  const passages = [...new Set(ids)].map((id) => byId(state.passages, id));
  const sources = [...new Set(passages.map(({ source }) => source))];
  const rows = sources.flatMap((source) => {
    const own = passages.filter((one) => one.source === source).sort((a, b) => (a.position ?? 0) - (b.position ?? 0));
    const { title, date, kind, location, reliability } = sourceOf(state, own[0]?.id ?? "");
    const site = kind === "web" && URL.canParse(location) ? new URL(location).hostname : location;
    const about = [title.slice(0, 100), site !== title && site, date, kind === "web" && `${reliability} reliability`];
    let above = "";
    const body = own.flatMap(({ id, text, lines: range, snippet }) => {
      if (range) return `[${id}] ${describePassage(state, id)}`;
      const words = withoutHeadings(text);
      const heading = oneLine(withHeadingsRunIn(text.slice(0, text.length - words.length), title));
      const isNew = heading !== above;
      above = heading;
      return lines(
        isNew && `Under ${heading || "no heading:"}`,
        `[${id}] ${snippet ? "(a search snippet) " : ""}${inOneRow(words)}`,
      );
    });
    return [`Source ${source} (${oneLine(about.filter(Boolean).join(", "))})`, ...body];
  });
  return data(kind, rows);
}

/** The start of a turn after the drafts: the material, the fact base and the question, then the passages in play. */
export function withPassages(state: State, shown: string[], ...between: (string | false | undefined)[]): string {
  const common = new Set(commonPassages(state));
  return lines(
    opening(state, shown),
    ...between,
    listBySource(
      state,
      "more passages",
      shown.filter((id) => !common.has(id)),
    ),
  );
}
