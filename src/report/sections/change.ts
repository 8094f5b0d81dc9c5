import { byId } from "../../record/state.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import { stanceName } from "../phrases.ts";
import type { Scene } from "../scene.ts";

function ofFindings({ words: { change } }: Scene, { allFindings, claims, drafts }: Verdict): string[] {
  const isReview = allFindings.some(({ severity }) => severity);
  const argued = allFindings.filter(({ foundBy, severity }) => foundBy.length > 0 && (severity || !isReview));
  const drafted = argued.filter((finding) => finding.claims.some((id) => byId(claims, id).round === 0)).length;
  const added = argued.length - drafted;
  const struck = argued.filter(({ standing }) => standing === "refuted" || standing === "withdrawn").length;
  return [change.found(drafts.length, drafted), change.argued(added, struck)];
}

function ofStances({ labels, words: { change } }: Scene, { seats }: Verdict): string[] {
  const voters = seats.filter(({ votes }) => votes);
  const count = (when: "firstStance" | "lastStance") => {
    const names = voters.map((seat) =>
      seat[when] === null && seat.lost ? labels.stance.lost : stanceName(seat[when], labels),
    );
    return [...new Set(names)]
      .map((name) => ({ name, holders: names.filter((other) => other === name).length }))
      .sort((a, b) => b.holders - a.holders)
      .map(({ name, holders }) => change.votes(holders, name))
      .join(", ");
  };
  const hasMoved = voters.some(({ firstStance, lastStance }) => firstStance !== lastStance);
  const [stance = null, ...others] = new Set(voters.map(({ firstStance }) => firstStance));
  if (!hasMoved && stance !== null && others.length === 0)
    return [change.united(voters.length, stanceName(stance, labels))];
  return [
    change.began(voters.length, count("firstStance")),
    hasMoved ? change.ended(count("lastStance")) : change.held,
  ];
}

/** What the debate changed from the blind drafts. */
export function describeChange(scene: Scene, verdict: Verdict): string {
  const course = (verdict.shape === "open" ? ofFindings : ofStances)(scene, verdict);
  return [...course, ...(verdict.draftAnswer === null ? [] : [scene.words.change.revised])].join(" ");
}
