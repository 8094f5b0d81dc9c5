import { isDiff } from "../../evidence/text/diff.ts";
import { gravityOf } from "../../record/faults.ts";
import { note } from "../../record/notes.ts";
import type { Passage, Statement } from "../../record/parts.ts";
import { linesIn } from "../../record/places.ts";
import { byId, type State, sourceOf } from "../../record/state.ts";
import { eachOnce } from "../common/claims.ts";
import { recordClaim, withoutTypedCitations } from "../common/turns.ts";
import { type Debate, warn } from "../debate.ts";
import { MOST_CLAIMS } from "../styles/full/wording.ts";
import type { Found, SpokenFault } from "../styles/spoken.ts";

const MOST_LINES_SHOWN = 12;
const NEAR = 3;

const bare = (line: string) =>
  line
    .replace(/^\s*\|?\s*[+-]?/, "")
    .replace(/\s+/g, " ")
    .trim();

/** Each line of a passage of code with its place. A line that a diff removes has the place of the one that follows it. */
function placedLines(state: State, { id, text, lines }: Passage) {
  const range = linesIn(lines);
  if (!range) return [];
  const { path, first, last } = range;
  const { kind, location } = sourceOf(state, id);
  const inDiff = kind === "material" && state.setup.material.some((one) => one.name === location && isDiff(one.text));
  const rows = text.split("\n");
  let next = first;
  const body = rows.slice(inDiff ? rows.findIndex((row) => row.startsWith("@@ ")) + 1 : 0);
  const isChanged = (row = "") => inDiff && /^[+-]/.test(row);
  // One change often has a kept line or two in its midst.
  const changeAround = (at: number) => {
    let [from, to] = [at, at + 1];
    while (isChanged(body[at]) && body.slice(Math.max(0, from - NEAR), from).some(isChanged)) from--;
    while (isChanged(body[at]) && body.slice(to, to + NEAR).some(isChanged)) to++;
    return (to - from > MOST_LINES_SHOWN ? body.slice(at, at + 1) : body.slice(from, to)).join("\n");
  };
  return body.map((row, at) => {
    const place = `${path}:${Math.min(next, last)}`;
    if (!(inDiff && /^[-\\]/.test(row))) next++;
    return { words: bare(row), place, isChanged: isChanged(row), code: () => changeAround(at) };
  });
}

/** Models miscount lines, so they copy the line and code finds it: in what they cite, then in the rest of the material. */
function placeOf(state: State, { line, passages }: SpokenFault): { place: string | null; code?: string } {
  const isMaterial = (id: string) => sourceOf(state, id).kind === "material";
  const cited = passages.toSorted((a, b) => Number(isMaterial(b)) - Number(isMaterial(a)));
  const linesOf = (ids: string[]) => ids.flatMap((id) => placedLines(state, byId(state.passages, id)));
  const near = linesOf(cited);
  const far = () => linesOf(state.passages.map(({ id }) => id).filter(isMaterial));
  const wanted = bare(line);
  const exact = ({ words }: { words: string }) => wanted !== "" && words === wanted;
  const partial = ({ words }: { words: string }) =>
    Math.min(wanted.length, words.length) > 5 && (words.includes(wanted) || wanted.startsWith(words));
  const changed = near.filter(({ isChanged }) => isChanged);
  const copied = changed.find(exact) ?? near.find(exact) ?? near.find(partial) ?? far().find(exact);
  if (copied) return { place: copied.place, code: copied.code() };
  return { place: (changed[0] ?? near[0])?.place ?? (cited[0] ? sourceOf(state, cited[0]).location : null) };
}

type Placed = { text: string; passages: string[]; fault: NonNullable<Statement["fault"]> };

/** The harms of one line are one fault, as grave as the worst of them. */
function oneALine(faults: Placed[]): Placed[] {
  const lineOf = (one: Placed) => (one.fault.code ? one.fault.place : one);
  return [...new Set(faults.map(lineOf))].flatMap((line) => {
    const [worst, ...rest] = faults
      .filter((one) => lineOf(one) === line)
      .sort((a, b) => gravityOf(b.fault) - gravityOf(a.fault));
    if (!worst) return [];
    const all = [worst, ...rest];
    const joined = (texts: (string | null)[]) => [...new Set(texts)].filter(Boolean).join(" ");
    return {
      text: joined(all.map(({ text }) => text)),
      passages: [...new Set(all.flatMap(({ passages }) => passages))],
      fault: { ...worst.fault, fix: joined(all.map(({ fault }) => fault.fix)) || null },
    };
  });
}

/** Records the findings of a draft, or those that a later turn adds, and returns their ids. */
export function recordFound(debate: Debate, speaker: string, side: string | null, said: Found): string[] {
  const { state } = debate;
  const faults = (said.faults ?? []).map((one) => {
    const fault = {
      ...placeOf(state, one),
      severity: one.severity,
      fix: withoutTypedCitations(state, one.fix) || null,
    };
    return { text: one.text, passages: one.passages, fault };
  });
  const all = eachOnce(state, [...oneALine(faults), ...(said.claims ?? [])]);
  if (all.length > MOST_CLAIMS) warn(debate, note("claims-cut", all.length, MOST_CLAIMS));
  return all
    .slice(0, MOST_CLAIMS)
    .map((claim) => recordClaim(debate, speaker, side, { ...claim, added: state.round > 0 }));
}
