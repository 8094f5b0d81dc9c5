import { parse } from "node:path";
import { type Collection, type Located, locatedIn } from "../rank/collection.ts";
import { declaredName } from "../text/declarations.ts";
import { changedLines, isDiff } from "../text/diff.ts";
import { kindOf } from "../text/kinds.ts";
import { cleanText } from "../text/passages.ts";
import { termsOf } from "../text/terms.ts";
import { oneInEachSection, type Read, type Reading } from "./reading.ts";

const IDENTIFIER = /[\p{L}_$][\p{L}\d_$]{2,}/gu;
const QUOTED = /"[^"{]*"|'[^'{]*'/g;
const COMMENT = /^\s*(?:\/\/|\/\*|\*|#\s|--\s)/;
const ASSIGNED = /^(?:export\s+)?(?:(?:const|let|var|static|#define)\s+)?([\p{L}_$][\p{L}\d_$]*)\s*(?::[^=]*)?=(?!=)/u;
const IMPORT = /^\s*(?:import|from|use|using|#include)\b/;
const MODULE = /["'][^\s"']+["']|\b(?:from|import|use|using) +[\w.:]+(?: import .*)?/g;
const TEST_FILE = /(?:^|[/\\._-])(?:tests?|specs?|__tests__)[/\\._-]/i;
const MOST_NAMES = 80;
const CANDIDATES = 150;
/** A name that more sections hold is too common to say which are meant. */
const MOST_USES = 25;
const MOST_DEFINITIONS = 3;

type Change = ReturnType<typeof changedLines>[number];

/** Reads the functions that a diff touches, then the uses of what it changes and the definitions of what it uses. */
export function readRelated(reading: Reading, own: Collection[], material: string): Read {
  const text = cleanText(material);
  const changes = isDiff(text) ? changedLines(text) : [];
  const lines = (isDiff(text) ? changes.map((change) => change.text) : text.split("\n")).filter(
    (l) => !COMMENT.test(l),
  );
  const touched = oneInEachSection(touchedBy(changes, reading, own));

  const declared = lines.flatMap((line) => declaredName(line) ?? ASSIGNED.exec(line)?.[1] ?? []);
  const changed = [...new Set([...touched.flatMap(nameOf), ...declared])].slice(0, MOST_NAMES);
  const differing = differingNames(changes);
  const used = [...new Set([...differing, ...lines.flatMap(namesIn)])].filter((name) => !changed.includes(name));
  const isLinked = linkTest(reading, touched);
  const mentions = (name: string) => mentionsOf(name, reading, own, isLinked);

  const ofChanged = changed.map(mentions);
  const ofUsed = used.slice(0, MOST_NAMES).map((name) => ({ name, ...mentions(name) }));
  const callers = ofChanged.map(({ definitions, uses }) => [...uses, ...definitions].slice(0, MOST_USES));
  const definitions = ofUsed.map(({ definitions }) => (definitions.length <= MOST_DEFINITIONS ? definitions : []));
  const otherUses = ofUsed.map(({ name, uses }) => (differing.has(name) && uses.length <= MOST_USES ? uses : []));
  const near = inTurn([...callers, ...definitions]);
  const isTest = ({ chunk }: Located) => TEST_FILE.test(chunk.origin.location);
  const others = [...near, ...inTurn(otherUses)].sort((a, b) => Number(isTest(a)) - Number(isTest(b)));

  for (const hit of [...touched, ...others]) if (!reading.take(reading.sectionOf(hit))) reading.take([hit]);
  return reading.result([...touched, ...near.filter((hit) => !isTest(hit))]);
}

/** The sources may be from before or after the change, so a line is looked for by its text, nearest its number. */
function touchedBy(changes: Change[], reading: Reading, own: Collection[]): Located[] {
  const locations = own.flatMap((collection) => collection.locations);
  return [...new Set(changes.map(({ path }) => path))].flatMap((path) => {
    const location = sourceFor(path, locations);
    const passages = location ? [...reading.from(location, 0)] : [];
    const inFile = changes.filter((change) => change.path === path && /[\p{L}\d]/u.test(change.text));
    const holders = ({ text }: Change) => passages.filter(({ passage }) => passage.text.includes(text.trim()));
    const isApplied = inFile.every((change) => !change.added || holders(change).length > 0);
    return inFile.flatMap((change) => {
      const distance = ({ passage: { range } }: Located) =>
        range ? Math.max(range.first - change.number, change.number - range.last, 0) : Infinity;
      const byText = change.added === isApplied ? holders(change) : [];
      const candidates = byText.length > 0 ? byText : passages.filter(({ passage }) => passage.range);
      return candidates.toSorted((a, b) => distance(a) - distance(b) || 0).slice(0, 1);
    });
  });
}

/** The source whose path ends as the diff's does, or the other way round. */
function sourceFor(path: string, locations: string[]): string | undefined {
  const rooted = (name: string) => `/${name.replaceAll("\\", "/").replace(/^\.\//, "")}`;
  const gap = (location: string) => Math.abs(location.length - path.length);
  return locations
    .filter((location) => rooted(location).endsWith(rooted(path)) || rooted(path).endsWith(rooted(location)))
    .sort((a, b) => gap(a) - gap(b))[0];
}

/** The function that a passage lies in. A constructor is called by the name of its class. */
function nameOf({ chunk, passage }: Located): string[] {
  if (kindOf(chunk.origin.location) !== "code") return [];
  const names = passage.heading.split(".").filter((name) => name && !/^(?:constructor|initialize|__\w+__)$/.test(name));
  return names.slice(-1);
}

function namesIn(line: string): string[] {
  return line.replace(QUOTED, "").match(IDENTIFIER) ?? [];
}

/** The names that only the added or only the removed lines have. */
function differingNames(changes: Change[]): Set<string> {
  const code = changes.filter(({ text }) => !COMMENT.test(text));
  const side = (added: boolean) => new Set(code.flatMap((one) => (one.added === added ? namesIn(one.text) : [])));
  const [before, after] = [side(false), side(true)];
  return new Set([...before, ...after].filter((name) => before.has(name) !== after.has(name)));
}

/** The sections of code that define a name and those that use it: first those in linked files, and calls. */
function mentionsOf(name: string, reading: Reading, own: Collection[], isLinked: (hit: Located) => boolean) {
  const word = String.raw`(?<![\p{L}\d_$])${name.replaceAll("$", "\\$")}(?![\p{L}\d_$])`;
  const [mention, call] = [new RegExp(word, "u"), new RegExp(String.raw`${word}\s*\(`, "u")];
  const linesOf = ({ passage }: Located) =>
    passage.text.split("\n").filter((line) => mention.test(line) && !COMMENT.test(line) && !IMPORT.test(line));
  const defines = (hit: Located) =>
    linesOf(hit).some((line) => (declaredName(line) ?? ASSIGNED.exec(line)?.[1]) === name);
  const isCall = (hit: Located) => call.test(hit.passage.text);
  const rank = (hit: Located) => 2 * Number(isLinked(hit)) + Number(isCall(hit));
  const hits = own
    .flatMap((collection) => collection.match([...new Set(termsOf(name))], CANDIDATES).chunks)
    .filter((chunk) => kindOf(chunk.origin.location) === "code" && reading.allows(chunk))
    .flatMap(locatedIn)
    .filter((hit) => hit.passage.text.includes(name) && linesOf(hit).length > 0)
    .sort((a, b) => rank(b) - rank(a));
  const definitions = oneInEachSection(hits.filter(defines));
  // A plain word such as "read" means the same thing in an unlinked file only if one thing is called so.
  const isMeant = (hit: Located) =>
    isLinked(hit) ||
    (definitions.length <= 1 && (/.[\p{Lu}_]/u.test(name) || (definitions.length === 1 && isCall(hit))));
  return {
    definitions: definitions.filter(isMeant),
    uses: oneInEachSection(hits.filter((hit) => !defines(hit) && isMeant(hit))),
  };
}

/** Tells whether a file is a touched one, or one of the two names the other at its top, as an import does. */
function linkTest(reading: Reading, touched: Located[]): (hit: Located) => boolean {
  const tops = new Map<string, Set<string>>();
  function names(location: string, other: string): boolean {
    if (!tops.has(location)) {
      const [first, second] = reading.from(location, 0);
      const top = [first, second].flatMap((one) => (one && !one.passage.heading ? one.passage.text : []));
      tops.set(
        location,
        new Set(
          top
            .join(" ")
            .match(MODULE)
            ?.flatMap((path) => path.split(/[^\w-]+/)),
        ),
      );
    }
    return tops.get(location)?.has(parse(other).name) ?? false;
  }
  const files = [...new Set(touched.map(({ chunk }) => chunk.origin.location))];
  return ({
    chunk: {
      origin: { location },
    },
  }) => files.some((file) => file === location || names(file, location) || names(location, file));
}

/** The first of each list, then the second of each, so that no name takes the whole budget. */
function inTurn(lists: Located[][]): Located[] {
  return lists
    .flatMap((list) => list.map((hit, turn) => ({ hit, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ hit }) => hit);
}
