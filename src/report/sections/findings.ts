import { doubtfulOf, faultsOf, gravityOf } from "../../record/faults.ts";
import type { PooledFinding } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import {
  type Block,
  bullets,
  type Inline,
  joined,
  line,
  list,
  paragraph,
  place,
  section,
  styled,
  table,
  tag,
} from "../document.ts";
import type { Scene } from "../scene.ts";
import { toldOfFaults } from "./answer.ts";
import { cites, claimText, speaker, spoken } from "./pieces.ts";

const STANDINGS = {
  checked: "good",
  disputed: "warn",
  unverified: "warn",
  refuted: "bad",
  withdrawn: "plain",
} as const;
const SEVERITIES = { critical: "bad", major: "warn", minor: "plain" } as const;

function statement(scene: Scene, { id, text }: PooledFinding): Inline {
  return [spoken(text), cites(scene, byId(scene.record.claims, id))];
}

function standingTag({ words }: Scene, { standing }: PooledFinding): Inline {
  return tag(STANDINGS[standing], words.standing[standing]);
}

/** What each standing among these findings means. */
function key({ words }: Scene, findings: PooledFinding[]): string {
  const standings = [...new Set(findings.map(({ standing }) => standing))];
  return standings.map((standing) => `“${words.standing[standing]}”: ${words.meaning[standing]}.`).join(" ");
}

/** How bad it is, where, how it stands, and how many found it. */
function particulars(scene: Scene, finding: PooledFinding): Inline {
  const { record, words } = scene;
  const { severity, foundBy, standing } = finding;
  const name = severity && words.severity[severity];
  const seats = record.seats.filter(({ id, votes }) => votes || foundBy.includes(id)).length;
  const finders = foundBy.length
    ? words.finding.byShare(foundBy.length, Math.max(seats, foundBy.length))
    : words.finding.byCode;
  return joined(
    [
      severity && name && { text: name.toUpperCase(), style: SEVERITIES[severity], drawn: { as: "tag", name } },
      finding.place && place(finding.place),
      standing !== "checked" && standingTag(scene, finding),
      !(scene.isBrief && foundBy.length >= seats) && styled("faint", finders),
    ],
    " · ",
  );
}

/** "2 critical, 1 minor" */
export function faultCounts({ words }: Scene, verdict: Verdict): Inline {
  const all = faultsOf(verdict);
  const counts = Object.entries(SEVERITIES).map(([severity, tone]) => {
    const { length } = all.filter((finding) => finding.severity === severity);
    return length > 0 && styled(tone, words.finding.count(length, words.severity[severity as keyof typeof SEVERITIES]));
  });
  return joined(counts, ", ");
}

function codeOf({ claims }: Verdict, { id, claims: own }: PooledFinding): Block[] {
  const text = [id, ...own].map((one) => byId(claims, one).fault).find(Boolean)?.code;
  return text ? [{ type: "code", text }] : [];
}

function fixOf({ words }: Scene, { fix }: PooledFinding): Block[] {
  return (fix?.split(/ *```+(?:[\w+-]*\n)?/) ?? []).flatMap((part, index): Block[] => {
    if (index % 2) return [{ type: "code", text: part }];
    return line("fix", index === 0 && [styled("strong", `${words.finding.fix}:`), " "], spoken(part));
  });
}

export function faults(scene: Scene): Block[] {
  const { verdict, labels } = scene;
  if (!verdict) return [];
  const told = toldOfFaults(scene, verdict);
  const all = faultsOf(verdict).toSorted((a, b) => gravityOf(b) - gravityOf(a) || told(a.id).rank - told(b.id).rank);
  const items = all.map((finding, index) => {
    const { title, isStated, set } = told(finding.id);
    const blocks = [
      ...line("", title),
      ...line("small", particulars(scene, finding)),
      ...(scene.isBrief && finding.fix ? [] : codeOf(verdict, finding)),
      // The judge's words stand in for a finding's own only where they were checked.
      ...(isStated ? [] : [paragraph(statement(scene, finding))]),
      ...set(),
      ...fixOf(scene, finding),
    ];
    return { marker: `${index + 1}.`, blocks };
  });
  const note = key(
    scene,
    all.filter(({ standing }) => standing !== "checked"),
  );
  return section(labels.section.findings, list(items, "stack"), { id: "findings", note });
}

export function doubtful(scene: Scene): Block[] {
  const { verdict, words } = scene;
  const all = verdict ? doubtfulOf(verdict) : [];
  const lines = all.map((finding) => [statement(scene, finding), " ", particulars(scene, finding)]);
  return section(words.finding.doubtful, bullets(lines), { id: "doubtful", note: key(scene, all) });
}

/** What a source does say, and the debate rejected. A closed question has this among its evidence. */
export function ruledOut(scene: Scene): Block[] {
  const { verdict, words } = scene;
  if (verdict?.shape !== "open") return [];
  const items = verdict.allFindings
    .filter(
      ({ id, standing }) =>
        ["refuted", "withdrawn"].includes(standing) && byId(verdict.claims, id).mark === "supported",
    )
    .map((finding) => {
      const isIts = (id: string | null) => finding.claims.includes(id ?? "");
      const lost = verdict.conflicts.find(({ ruling, target, claim }) =>
        ruling?.winner === "attack" ? isIts(target) : ruling?.winner === "defence" && isIts(claim),
      );
      const why = lost?.ruling?.reason || (lost && isIts(lost.target) && byId(verdict.claims, lost.claim).text);
      return {
        blocks: [
          paragraph(statement(scene, finding), " ", standingTag(scene, finding)),
          ...line("small faint", why ? [`${words.finding.why}: `, spoken(why)] : null),
        ],
      };
    });
  return section(words.finding.ruledOut, list(items, "stack"), { id: "ruled-out", note: words.finding.ruledOutNote });
}

export function dropped(scene: Scene): Block[] {
  const { verdict, words } = scene;
  const lines = (verdict?.dropped ?? []).map(({ claim }) => claimText(scene, claim));
  return section(words.finding.dropped, bullets(lines), { id: "dropped", note: words.finding.droppedNote });
}

export function whoFoundWhat(scene: Scene): Block[] {
  const { verdict, labels, words } = scene;
  const all = (verdict?.allFindings ?? []).filter(({ severity }) => severity || verdict?.shape === "open");
  const rows = all.map((finding) => [
    [statement(scene, finding)],
    [standingTag(scene, finding)],
    finding.foundBy.length ? finding.foundBy.map((id) => speaker(scene, id)) : [words.finding.byCode],
  ]);
  const { one, standing, by } = words.finding;
  const fold: Block = {
    type: "fold",
    summary: labels.amount.findings(all.length),
    blocks: table([one, standing, by], rows),
  };
  return section(words.finding.all, all.length ? [fold] : [], { id: "found", note: key(scene, all) });
}
