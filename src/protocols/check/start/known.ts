import { allowedBy } from "../../../evidence/rank/collection.ts";
import { type CheckSetup, Drawn } from "../../../record/check-setup.ts";
import { UsageError } from "../../../record/errors.ts";
import { fold } from "../../../record/fold.ts";
import { hashOf } from "../../../record/hash.ts";
import { RULES_VERSION } from "../../../referee/rules.ts";
import type { Plan } from "../../../run/plan.ts";
import type { Settings } from "../../../run/settings.ts";
import { hasExpired } from "../../../run/staleness.ts";
import { readEntries } from "../../../run/stored.ts";
import type { Store } from "../../../store/store.ts";
import { barredBy } from "../hearing.ts";
import { piecesOf } from "../pieces.ts";
import { isFinal } from "../rules/findings.ts";

type Subject = Omit<CheckSetup, "known">;

export const NOTHING_KNOWN: CheckSetup["known"] = { pieces: [], findings: [] };

/** A key that is the same for two checks only if they are of one document, by the same models, against the same evidence. */
export function seriesKey(
  { cwd, config }: Settings,
  { document, locations }: Subject,
  { setup, inputs, backends }: Plan,
): string {
  // The document may lie among the sources, and editing it changes no evidence.
  const sources = backends.evidence.digests?.filter(([location]) => !locations.includes(location));
  const { models, judge, clerk, search, maxRounds, stakes, lang } = setup;
  const asked = [
    RULES_VERSION,
    models,
    judge,
    clerk,
    inputs.baseUrl,
    maxRounds,
    stakes,
    lang,
    config.reliability,
    setup.unmasked,
  ];
  return `check:${hashOf([cwd, document.name, document.date, asked, search, sources])}`;
}

function exists(store: Store, id: string): Promise<boolean> {
  return store.find(id).then(
    () => true,
    (error) => (error instanceof UsageError ? false : Promise.reject(error)),
  );
}

/**
 * What the last check of a series found out about the text that is still in the document. Nothing of a sentence that
 * was since removed is carried over, and nothing from a run that was deleted or is more than a week old.
 */
export async function knownFrom(store: Store, key: string, subject: Subject): Promise<CheckSetup["known"]> {
  const id = await store.recall(key);
  if (id === null || !(await exists(store, id))) return NOTHING_KNOWN;
  const { setup, check } = fold(await readEntries(store, id));
  if (!setup.check) return NOTHING_KNOWN;

  const pieces = piecesOf(subject.document);
  const hashes = new Set(pieces.map(({ hash }) => hash));
  const sentences = new Set(
    pieces.flatMap((piece) => piece.sentences.map(({ place }) => subject.document.text.slice(place.start, place.end))),
  );
  const { text } = setup.check.document;
  // A run that was stopped early has not yet recorded all that it was handed.
  const handed = new Map(setup.check.known.findings.map(({ statement, finding }) => [statement, finding]));
  const read = new Map(setup.check.known.pieces.map(({ hash, claims }) => [hash, claims]));
  const findings = new Map<string, CheckSetup["known"]["findings"][number]>();
  for (const { hash, claims } of check.pieces) {
    if (claims) read.set(hash, Drawn.array().parse(claims));
    for (const { id, statement, place } of claims ?? []) {
      const finding = check.findings[id] ?? handed.get(statement);
      if (
        finding &&
        isFinal(finding) &&
        finding.status !== "unverified" &&
        sentences.has(text.slice(place.start, place.end))
      )
        findings.set(statement, { statement, finding });
    }
  }

  const runs = [...new Set([...findings.values()].map(({ finding }) => finding.run))];
  const kept = new Set(await Promise.all(runs.map(async (run) => (await exists(store, run)) && run)));
  const isAllowed = allowedBy(barredBy(subject));
  return {
    pieces: [...read].flatMap(([hash, claims]) => (hashes.has(hash) ? { hash, claims } : [])),
    findings: [...findings.values()].filter(
      ({ finding: { run, day, quotes } }) => kept.has(run) && !hasExpired(day) && quotes.every(isAllowed),
    ),
  };
}
