import type { LoadedRun } from "../exports/portable.ts";
import type { Protocol } from "../protocols/protocol.ts";
import { loadProtocol } from "../protocols/registry.ts";
import { messageOf } from "../record/errors.ts";
import type { Entry } from "../record/events.ts";
import { apply } from "../record/fold.ts";
import { hashEntry } from "../record/hash.ts";
import { FORMAT_VERSION, initialState } from "../record/state.ts";
import { RULES_VERSION } from "../referee/rules.ts";
import { differences, type Problem } from "./differences.ts";
import { Provenance } from "./provenance.ts";

/** Sentences that this version words from codes, and that another may word otherwise. */
const WORDED = /^(warnings|why|confidence\.reasons)\[|^claims\[\d+\]\.(reason|debate\.reasons)/;

/** What `verify --json` prints. */
export interface Verification {
  id: string;
  ok: boolean;
  /**
   * `hashes` when the run was decided under other rules, which this version cannot apply. `quotations` for a check of
   * a document, whose quotations are traced to its searches but whose marks are not worked out again.
   */
  depth: "full" | "quotations" | "hashes";
  rulesVersion: number;
  events: number;
  /** How many of the referee's events were worked out again. */
  decisions: number;
  problems: Problem[];
}

function checkChain(entries: Entry[]): Problem[] {
  return entries.flatMap((entry, index) => {
    const place = `events[${index}]`;
    const { type } = entry.event;
    if (entry.hash !== hashEntry(entries[index - 1]?.hash, entry))
      return { place, fault: `This "${type}" event does not match its hash, or the one before it was changed.` };
    const isInPlace =
      entry.seq === index + 1 &&
      (type === "started") === (index === 0) &&
      (type === "finished" || type === "check-finished") === (index === entries.length - 1);
    return isInPlace ? [] : { place, fault: `This "${type}" event is out of place.` };
  });
}

function replay(entries: Entry[], { redecide }: Protocol): Pick<Verification, "decisions" | "problems"> {
  const [first, ...rest] = entries;
  if (!first) return { decisions: 0, problems: [] };
  const state = initialState(first);
  const provenance = new Provenance(state);
  const problems: Problem[] = [];
  let decisions = 0;
  for (const [index, entry] of rest.entries()) {
    const place = `events[${index + 1}].event`;
    try {
      const unfounded = provenance.check(state, entry.event, place);
      // What came before a resume may have been decided by an older version.
      if (state.rulesVersion === RULES_VERSION) {
        const expected = redecide(state, entry.event);
        if (expected) decisions++;
        problems.push(...unfounded, ...differences(entry.event, expected ?? entry.event, place, "the rules give"));
      }
    } catch (error) {
      problems.push({ place, fault: messageOf(error) });
    }
    apply(state, entry);
  }
  return { decisions, problems };
}

/** A file of an older format lacks the fields that were added since. */
function inFormatOf(stated: { formatVersion: number }, result: object): object {
  if (stated.formatVersion === FORMAT_VERSION) return result;
  const known = Object.entries(result).filter(([field]) => Object.hasOwn(stated, field));
  return { ...Object.fromEntries(known), formatVersion: stated.formatVersion };
}

/** Checks a run against itself, with no model and no network. It detects edits, not forgery. */
export async function verifyRun({ entries, state, verdict, stated }: LoadedRun): Promise<Verification> {
  const { rulesVersion } = state;
  const isOurs = rulesVersion === RULES_VERSION;
  const { decisions, problems: replayed } = replay(isOurs ? entries : [], await loadProtocol(state.setup.protocol));
  const restated = stated
    ? differences(stated, inFormatOf(stated, { ...verdict, events: entries }), "", "the events give")
    : [];
  const problems = [
    ...checkChain(entries),
    ...replayed,
    ...restated.filter(({ place }) => isOurs || !WORDED.test(place)),
  ];
  return {
    id: verdict.id,
    ok: problems.length === 0,
    depth: !isOurs ? "hashes" : state.setup.check ? "quotations" : "full",
    rulesVersion,
    events: entries.length,
    decisions,
    problems,
  };
}
