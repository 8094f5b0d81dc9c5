// A report that quotes no passages cites by name, so that its reader need look nothing up.
import { headingsOf } from "../../record/headings.ts";
import type { Passage } from "../../record/parts.ts";
import { linesIn } from "../../record/places.ts";
import { byId } from "../../record/state.ts";
import type { Citation } from "../citations.ts";
import { type Block, bullets, type Inline, joined, place, section, styled } from "../document.ts";
import { linkTo } from "../inert.ts";
import { describeSource } from "../phrases.ts";
import type { Scene } from "../scene.ts";

/** With more places than this in one file, or in more than two files, the names say as much. */
const MOST_PLACES = 2;
const LONGEST_HEADING = 48;
const LONGEST_NAME = 40;

type Cited = Omit<Citation, "number">;

/** A diff is one source of several files, which the user's sources may hold too, under a longer path. */
export function fileOf({ record }: Scene, id: string): string {
  const { lines, source } = byId(record.passages, id);
  const { location, kind } = byId(record.sources, source);
  const path = linkTo(location) ? location : (linesIn(lines)?.path ?? location);
  const [twin, another] = record.sources.filter((one) => one.kind === "trusted" && one.location.endsWith(`/${path}`));
  const isListed = record.sources.some((one) => one.location === path);
  return kind === "material" && twin && !another && !isListed ? twin.location : path;
}

function shortName(file: string): string {
  return linkTo(file) ? new URL(file).hostname.replace(/^www\./, "") : file.replace(/^.*[\\/]/, "");
}

const isLong = (file: string) => shortName(file).length > LONGEST_NAME;

const isCodeFile = (file: string, cited?: Cited) => Boolean(cited?.passage.lines) && !linkTo(file);

/** Code goes by its path, and a file with a long name by a number. Of other files, the first to be cited under a name has it. */
function nameOf({ citations }: Scene, file: string): string {
  if (isCodeFile(file, citations.get(file))) return file;
  if (isLong(file))
    return `${[...citations].filter(([other, one]) => isLong(other) && !isCodeFile(other, one)).findIndex(([other]) => other === file) + 1}`;
  const rank = [...citations.keys()].filter((other) => shortName(other) === shortName(file)).indexOf(file);
  return rank === 0 ? shortName(file) : linkTo(file) ? `${shortName(file)}#${rank + 1}` : file;
}

/** As in "4-9", in order, with those that touch as one. */
function joinedRanges(passages: Passage[]): string[] {
  const runs: { first: number; last: number }[] = [];
  for (const { first, last } of passages
    .flatMap(({ lines }) => linesIn(lines) ?? [])
    .sort((a, b) => a.first - b.first)) {
    const before = runs.at(-1);
    if (before && first <= before.last + 1) before.last = Math.max(before.last, last);
    else runs.push({ first, last });
  }
  return runs.map(({ first, last }) => (first === last ? `${first}` : `${first}-${last}`));
}

const SAYS_NOTHING = /^(?:note|tip|warning|caution|important|see also|miscellaneous)$|:$/i;

/** Its number, or else its innermost heading. */
function sectionOf({ passage, source }: Cited): string[] {
  const headings = headingsOf(passage.text).map((heading) => heading.replace(/¶$|`/g, "").trim());
  const number = headings.map((heading) => /^(?:(?:\d+|[A-Z])(?:\.\d+)+(?=\.? )|\d+(?=\. ))/.exec(heading)?.[0]);
  if (number.some(Boolean)) return [`§${number.findLast(Boolean)}`];
  const telling = (heading: string) =>
    !source.title.includes(heading) && heading.length <= LONGEST_HEADING && !SAYS_NOTHING.test(heading);
  return headings.filter(telling).slice(-1);
}

function placesIn(scene: Scene, file: string, passages: Passage[], most: number): Inline {
  const cited = passages.map((passage) => ({ passage, source: byId(scene.record.sources, passage.source) }));
  if (cited[0] && !scene.citations.has(file))
    scene.citations.set(file, { ...cited[0], number: scene.citations.size + 1 });
  const few = (places: string[]) => (places.length > most ? "" : places.join(", "));
  const ranges = linkTo(file) ? "" : few(joinedRanges(passages));
  const all = [...new Set(cited.filter(({ passage }) => !passage.lines).flatMap(sectionOf))];
  const outermost = all.filter((one) => !all.some((other) => one.startsWith(`${other}.`)));
  const sections = few(outermost.sort((a, b) => a.localeCompare(b, "en", { numeric: true })));
  const name = styled("code", [nameOf(scene, file), ranges.replaceAll(" ", "")].filter(Boolean).join(":"));
  return joined([name, styled("faint", sections)], " ");
}

/** As in `[wal.html §2.1; pay.js:10-14]`. */
export function namedPlaces(scene: Scene, ids: string[]): Inline {
  const files = [...new Set(ids.map((id) => fileOf(scene, id)))].map((file, _, all) => {
    const own = ids.filter((id) => fileOf(scene, id) === file).map((id) => byId(scene.record.passages, id));
    return placesIn(scene, file, own, all.length > 2 ? 0 : MOST_PLACES);
  });
  return files.length > 0 && [" ", styled("sign", "["), joined(files, "; "), styled("sign", "]")];
}

const lettersOf = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, " ").trim();

/** What each name that has been cited stands for. */
export function filesCited(scene: Scene, notes: Block[]): Block[] {
  const isMixed = [...scene.citations.values()].some(({ source }) => source.kind === "web");
  const named = [...scene.citations].filter(([file, one]) => !isCodeFile(file, one));
  const lines = named.map(([file, one]) => {
    const { title, location } = one.source;
    const about = [
      !lettersOf(location).includes(lettersOf(title).slice(0, LONGEST_NAME)) &&
        `“${title.replace(/¶$|:\w+:(?=`)|`/g, "")}”`,
      styled("faint", isMixed ? describeSource(one, scene.labels) : (one.source.date ?? "")),
    ];
    return joined(
      [(linkTo(file) || isLong(file)) && styled("code", nameOf(scene, file)), place(file), ...about],
      " · ",
    );
  });
  return lines.length > 0 ? section(scene.labels.field.sources, [...bullets(lines), ...notes]) : notes;
}
