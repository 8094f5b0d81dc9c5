import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { CheckReport } from "../protocols/check/result-schema.ts";
import { faultsOf, gapsOf } from "../record/faults.ts";
import { linesIn } from "../record/places.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import { inertCode, linkTo } from "../report/inert.ts";
import { VERSION } from "../run/version.ts";

const RULES = {
  critical: ["error", "A critical fault"],
  major: ["warning", "A major fault"],
  minor: ["note", "A minor fault"],
  unrated: ["note", "A checked claim about the material"],
  refuted: ["error", "A source says otherwise"],
  disputed: ["warning", "Sources disagree"],
  unverified: ["note", "No source was found to say so"],
} as const;

interface Result {
  rule: keyof typeof RULES;
  text: string;
  /** `path`, `path:12` or `path:12-20`. */
  place: string | null;
  properties: object;
}

/** Even in plain text, SARIF reads `[words](address)` as a link. */
const message = (text: string) => ({ text: inertCode(text).join("\n").replaceAll("](", "] (") });

function uriOf(path: string): string {
  if (isAbsolute(path)) return pathToFileURL(path).href;
  return linkTo(path) ?? path.toWellFormed().split(/[/\\]/).map(encodeURIComponent).join("/");
}

function locationOf(place: string) {
  const lines = linesIn(place);
  // A diff that empties a file has its lines at 0.
  const region = lines ? { startLine: Math.max(1, lines.first), endLine: Math.max(1, lines.last) } : undefined;
  return { physicalLocation: { artifactLocation: { uri: uriOf(lines?.path ?? place) }, region } };
}

function ofVerdict(verdict: Verdict): Result[] {
  return faultsOf(verdict).map(({ severity, text, fix, place, standing, foundBy }) => ({
    rule: severity ?? "unrated",
    text: fix ? `${text}\n\nFix: ${fix}` : text,
    place,
    properties: { standing, foundBy: foundBy.map((id) => verdict.seats.find((seat) => seat.id === id)?.model ?? id) },
  }));
}

function ofCheck({ claims, document }: CheckReport): Result[] {
  return claims.flatMap(({ status, text, reason, correction, line, lastLine, quotes }) =>
    status === "supported" || status === "not checked"
      ? []
      : {
          rule: status,
          text: [text, reason, correction].filter(Boolean).join("\n\n"),
          place: `${document.name}:${line}-${lastLine}`,
          properties: { sources: quotes.map(({ source }) => source.location) },
        },
  );
}

/** A review's faults, or a check's doubtful claims, as a SARIF 2.1.0 log. */
export function toSarif(run: Verdict | CheckReport) {
  const isCheck = run.protocol === "check";
  const results = isCheck ? ofCheck(run) : ofVerdict(run);
  const isWhole = isCheck
    ? run.unread.length + run.counts["not checked"] === 0
    : run.sourcesChecked && gapsOf(run).length === 0;
  const rules = [...new Set(results.map(({ rule }) => rule))];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: {
          driver: {
            name: "Colosseum",
            version: VERSION,
            rules: rules.map((id) => ({ id, shortDescription: { text: RULES[id][1] } })),
          },
        },
        invocations: [
          {
            executionSuccessful: isWhole,
            toolExecutionNotifications: [...new Set(run.warnings)].map((text) => ({ message: message(text) })),
          },
        ],
        results: results.map(({ rule, text, place, properties }) => ({
          ruleId: rule,
          level: RULES[rule][0],
          message: message(text),
          locations: place ? [locationOf(place)] : [],
          properties,
        })),
        properties: { id: run.id },
      },
    ],
  };
}
