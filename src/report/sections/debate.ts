import type { Event } from "../../record/events.ts";
import { wordNote } from "../../record/notes.ts";
import type { Conflict } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import {
  type Block,
  bullets,
  type Field,
  field,
  fields,
  type Inline,
  joined,
  jump,
  line,
  list,
  section,
  styled,
} from "../document.ts";
import { conflictNumber, describeAim, describeClose, describeFate, describeRuling } from "../phrases.ts";
import type { Scene } from "../scene.ts";
import { steadyName } from "../speakers.ts";
import { searchesMade } from "./evidence.ts";
import { claimText, speaker, spoken } from "./pieces.ts";
import { moveText } from "./stances.ts";

function conflictLink({ record, labels }: Scene, { id }: Conflict): Inline {
  const number = conflictNumber(record.conflicts, id);
  return jump(labels.conflict.name(number), `conflict-${number}`);
}

/** The record knows only the latest roles, so those of a round come from the events. */
function rolesIn(events: Event[], round: number) {
  const next = events.findIndex((event) => event.type === "round-closed" && event.close.round === round);
  return events.slice(0, next < 0 ? undefined : next).findLast((event) => event.type === "cast")?.roles ?? [];
}

function roundBlocks(scene: Scene, round: number): Block[] {
  const { record, events, labels, words, lang } = scene;
  const close = record.rounds.find((closed) => closed.round === round);
  // A conflict that the referee brought before the jury was never argued in a round.
  const argued = record.conflicts.filter((conflict) => conflict.round === round && conflict.defender !== null);
  const hits = argued.filter(({ claim, struck }) => !struck && byId(record.claims, claim).mark === "supported");
  const granted = argued.map((conflict) => {
    const { defender, reply } = conflict;
    if (!defender || !reply || reply.answer === "rebut") return null;
    return [conflictLink(scene, conflict), `: ${steadyName(record, defender, labels)} ${labels.reply[reply.answer]}.`];
  });
  const roles = rolesIn(events, round).map(({ seat, role }) => [speaker(scene, seat), ` ${labels.role[role]}`]);
  const moves = record.moves.filter((move) => move.round === round).map((move) => moveText(scene, move));
  const searches = record.searches.filter((search) => search.round === round && search.by !== "advocate");
  const switched = close?.roleSwitch && labels.close.switched(wordNote(close.roleSwitch, lang));
  const links = argued.map((conflict) => conflictLink(scene, conflict));
  const result = argued.length ? labels.conflict.supported(hits.length, argued.length) : labels.conflict.none;
  return [
    ...line("", styled("strong", words.round(round))),
    ...fields(
      field(labels.field.roles, joined(roles, " · ")),
      field(labels.field.attack, joined(links, ", "), close ? result : null),
      field(labels.field.concessions, ...granted, ...moves),
      field(labels.field.close, close ? joined([...describeClose(close, labels), switched ?? null], ", ") : null),
    ),
    ...searchesMade(scene, searches),
  ];
}

export function rounds(scene: Scene): Block[] {
  const { state, record, profile, labels } = scene;
  const length = profile.searches ? (state?.round ?? record.rounds.length) : 0;
  const items = Array.from({ length }, (_, index) => ({
    id: `round-${index + 1}`,
    blocks: roundBlocks(scene, index + 1),
  }));
  return section(labels.section.rounds, list(items, "stack"), { id: "rounds" });
}

function defence(scene: Scene, { defender, reply, round, struck }: Conflict): Field {
  const { record, labels, words, live } = scene;
  const name = labels.field.defence;
  if (!defender) return field(name, styled("faint", labels.conflict.referred));
  if (struck) return field(name);
  const isAwaited = live && !record.rounds.some((close) => close.round === round);
  if (!reply) return field(name, styled("faint", isAwaited ? words.awaitingReply : labels.conflict.unanswered));
  const who = [speaker(scene, defender), " ", styled("strong", labels.reply[reply.answer])];
  return field(name, who, reply.claim && claimText(scene, reply.claim));
}

export function conflicts(scene: Scene): Block[] {
  const { record, labels, live } = scene;
  const items = record.conflicts.map((conflict, index) => {
    const { target, attacker, claim, struck, ruling, reply } = conflict;
    const aim = target ? claimText(scene, target) : spoken(describeAim(conflict, record.claims, labels));
    const isOver = !live || struck || ruling !== null || reply?.answer === "concede";
    const result = styled(struck || ruling?.corrected ? "warn" : "strong", describeRuling(conflict, labels));
    // A draw's reason is its conditional answer, which has a section of its own.
    const reason = ruling && ruling.winner !== "draw" && spoken(ruling.reason);
    const blocks = [
      ...line("aim", styled("strong", labels.conflict.name(index + 1)), " · ", aim),
      ...fields(
        field(labels.field.attack, speaker(scene, attacker), claimText(scene, claim)),
        defence(scene, conflict),
        { ...field(labels.field.ruling, isOver && joined([result, reason], " ")), look: "result" },
      ),
    ];
    return { id: `conflict-${index + 1}`, look: "exchange", blocks };
  });
  return section(labels.section.rulings, list(items, "stack"), { id: "rulings" });
}

export function agreed(scene: Scene): Block[] {
  const { verdict, record, labels } = scene;
  // An open question's agreed points are its findings.
  if (verdict?.shape === "open") return [];
  const byWording = new Map(verdict?.agreed.map((id) => [byId(record.claims, id).text, id]));
  const lines = [...byWording.values()].map((id) => claimText(scene, id));
  return section(labels.section.agreed, bullets(lines), { id: "agreed" });
}

/** The conditional answers that the jury left, each once. */
export function unresolved(scene: Scene): Block[] {
  const { record, labels } = scene;
  const draws = record.conflicts.filter(({ ruling }) => ruling?.winner === "draw");
  const reasonOf = (conflict: Conflict) => conflict.ruling?.reason || describeAim(conflict, record.claims, labels);
  const lines = [...new Set(draws.map(reasonOf))].map((reason) => [
    spoken(reason),
    draws
      .filter((conflict) => reasonOf(conflict) === reason)
      .slice(0, 1)
      .map((conflict) => [" · ", conflictLink(scene, conflict)]),
  ]);
  return section(labels.section.unresolved, bullets(lines), { id: "unresolved" });
}

export function objection(scene: Scene): Block[] {
  const { record, verdict, labels, words, lang } = scene;
  if (!record.objection) return [];
  const blocks = [
    ...fields(
      field(labels.field.objection, speaker(scene, "advocate"), claimText(scene, record.objection.claim)),
      field(labels.field.fate, describeFate(record.objection, lang)),
      field(labels.field.draft, spoken(verdict?.draftAnswer ?? "")),
    ),
    ...searchesMade(
      scene,
      record.searches.filter(({ by }) => by === "advocate"),
    ),
  ];
  return section(labels.section.objection, blocks, { id: "objection", note: words.objectionNote });
}
