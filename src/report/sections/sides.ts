import { faultsOf } from "../../record/faults.ts";
import type { Claim } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import { type Block, group, joined, line, list, paragraph, section, styled, tag } from "../document.ts";
import { describeSource, stanceName } from "../phrases.ts";
import type { Scene } from "../scene.ts";
import { cites, spoken } from "./pieces.ts";

const MOST_SOURCES = 4;

/** It lost a ruling, or makes the same case from the same passages as a claim that did. */
export function isOutweighed({ claims }: Verdict, claim: Claim): boolean {
  const repeats = (loser: Claim) => claim.basis.length > 0 && claim.basis.every((id) => loser.basis.includes(id));
  return (
    claim.ruledAgainst || claims.some((other) => other.ruledAgainst && bearingsAgree(claim, other) && repeats(other))
  );
}

function bearingsAgree(a: Claim, b: Claim): boolean {
  return a.bearings.some(({ stance, bearing }) => bearing !== "beside" && bearingOn(b, stance) === bearing);
}

function bearingOn({ bearings }: Claim, stance: string) {
  return bearings.find((entry) => entry.stance.toLowerCase() === stance.toLowerCase())?.bearing;
}

/** One claim for each source on a side, the newest source first. */
function column(scene: Scene, verdict: Verdict, stance: string, side: "for" | "against"): Block[] {
  const { labels, words } = scene;
  const sourceOf = ({ basis }: Claim) => byId(verdict.sources, byId(verdict.passages, basis[0] ?? "").source);
  const claims = verdict.claims
    .filter((claim) => claim.mark === "supported" && !claim.withdrawn && claim.basis.length > 0)
    .filter((claim) => bearingOn(claim, stance) === side)
    .sort((a, b) => a.basis.length - b.basis.length)
    .filter((claim, index, all) => all.findIndex((other) => sourceOf(other) === sourceOf(claim)) === index)
    .sort((a, b) => (sourceOf(b).date ?? "").localeCompare(sourceOf(a).date ?? ""));
  const items = claims.slice(0, MOST_SOURCES).map((claim) => {
    const [passage, source] = [byId(verdict.passages, claim.basis[0] ?? ""), sourceOf(claim)];
    const origin = joined([source.title, describeSource({ passage, source }, labels)], " · ");
    const lost = isOutweighed(verdict, claim) && [" ", tag("warn", words.dissent.lost)];
    return { blocks: [...line("origin", origin), paragraph(spoken(claim.text), cites(scene, claim), lost)] };
  });
  if (items.length === 0) return [];
  const more = claims.length - items.length;
  return [...list(items, "stack"), ...line("small", more > 0 && styled("faint", words.more(more)))];
}

/** The sources for and against a closed question's answer or, without one, the stance that most debaters ended on. */
export function sides(scene: Scene): Block[] {
  const { verdict, labels, words } = scene;
  if (verdict?.shape !== "closed" || faultsOf(verdict).length > 0) return [];
  const held = verdict.seats.flatMap(({ lastStance }) => lastStance ?? []);
  const holders = (stance: string) => held.filter((other) => other === stance).length;
  const stance = verdict.stance ?? held.toSorted((a, b) => holders(b) - holders(a))[0];
  if (!stance) return [];
  const columns = (["for", "against"] as const).map((side) => ({ side, blocks: column(scene, verdict, stance, side) }));
  if (columns.every(({ blocks }) => blocks.length === 0)) return [];
  const both = columns.flatMap(({ side, blocks }) =>
    group(`side ${side}`, [
      { type: "subheading", text: words.sides[side](stanceName(stance, labels)) },
      ...(blocks.length ? blocks : line("small", styled("faint", words.sides.none))),
    ]),
  );
  return section(words.sides.title, group("sides", both), { id: "evidence" });
}
