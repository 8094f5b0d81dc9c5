import type { Pooling } from "../../checker/clerk.ts";
import type { EventOf } from "../../record/events.ts";
import type { Claim } from "../../record/parts.ts";
import type { State } from "../../record/state.ts";
import { findingOf } from "../../referee/findings.ts";
import { isOpen } from "../../referee/stances.ts";
import { styleOf } from "../styles/style.ts";

const pairsIn = <Item>(items: Item[]) =>
  items.flatMap((a, index) => items.slice(index + 1).map((b) => [a, b] as const));

const wordsOf = ({ text, fault }: Claim) => (fault?.place ? `(${fault.place}) ${text}` : text);

/** The claims to compare with one another, if any is new, and how to record what the clerk finds. */
export function gatherUnpooled(state: State) {
  const isNew = ({ id }: Claim) => !state.pooled.includes(id);
  // On a closed question every claim may be a caveat or a conflict. On an open one only findings are, each said once.
  const isCompared = (claim: Claim) => {
    if (!isOpen(state) || claim.speaker === "advocate") return true;
    const finding = findingOf(state, claim.id);
    return finding !== undefined && (isNew(claim) || finding.chief === claim);
  };
  const pools = styleOf(state).pools && state.drafts.length > 0;
  const claims = pools
    ? state.claims.filter((claim) => claim.passages.length > 0 && !claim.withdrawn && isCompared(claim))
    : [];
  const texts = [...new Set(claims.map(wordsOf))];
  const isDue = texts.length > 1 && claims.some(isNew);

  function record(pooling: Pooling | undefined): Pick<EventOf<"checked">, "pooled" | "relations"> {
    if (!pooling) return {};
    const saying = (position: number) => claims.filter((claim) => wordsOf(claim) === texts[position]);
    const withTwins = (position: number) =>
      (pooling.same.find((group) => group.includes(position)) ?? [position]).flatMap(saying);
    const relate = (relation: "same" | "conflict", groups: number[][], claimsAt: typeof saying) =>
      groups.flatMap(pairsIn).flatMap(([first, second]) =>
        claimsAt(first).flatMap((a) =>
          claimsAt(second)
            .filter((b) => a !== b && (isNew(a) || isNew(b)))
            .map((b) => ({ a: a.id, b: b.id, relation })),
        ),
      );
    return {
      pooled: claims.filter(isNew).map(({ id }) => id),
      relations: [...relate("same", pooling.same, saying), ...relate("conflict", pooling.conflicts, withTwins)],
    };
  }
  return { texts: isDue ? texts : [], record };
}
