import type { Pooling } from "../../checker/clerk.ts";
import type { EventOf } from "../../record/events.ts";
import type { Claim } from "../../record/parts.ts";
import type { State } from "../../record/state.ts";
import { findingOf } from "../../referee/findings.ts";
import { isOpen } from "../../referee/stances.ts";
import { styleOf } from "../styles/style.ts";

type Relation = State["relations"][number]["relation"];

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
  const fresh = new Set(claims.filter(isNew).map(wordsOf));
  const texts = [...new Set(claims.map(wordsOf))].filter((text) => !fresh.has(text)).concat([...fresh]);
  const isDue = texts.length > 1 && fresh.size > 0;

  function record(pooling: Pooling | undefined): Pick<EventOf<"checked">, "pooled" | "relations"> {
    if (!pooling) return {};
    const saying = (position: number) => claims.filter((claim) => wordsOf(claim) === texts[position]);
    // The clerk does not repeat what it found before, which holds for a new claim that says the same as an old one.
    const positions = new Map(claims.map((claim) => [claim.id, texts.indexOf(wordsOf(claim))]));
    const earlier = (wanted: Relation) =>
      state.relations
        .filter(({ a, b, relation }) => relation === wanted && positions.has(a) && positions.has(b))
        .map(({ a, b }) => [a, b].flatMap((id) => positions.get(id) ?? []));
    const twins = [...pooling.same, ...earlier("same")];
    const withTwins = (position: number) =>
      [...new Set([position, ...twins.filter((group) => group.includes(position)).flat()])].flatMap(saying);
    const relate = (relation: Relation, groups: number[][], claimsAt: typeof saying) =>
      groups.flatMap(pairsIn).flatMap(([first, second]) =>
        claimsAt(first).flatMap((a) =>
          claimsAt(second)
            .filter((b) => a !== b && (isNew(a) || isNew(b)))
            .map((b) => ({ a: a.id, b: b.id, relation })),
        ),
      );
    const found = [
      ...relate("same", pooling.same, saying),
      ...relate("conflict", [...pooling.conflicts, ...earlier("conflict")], withTwins),
    ];
    return {
      pooled: claims.filter(isNew).map(({ id }) => id),
      relations: [...new Map(found.map((one) => [`${[one.a, one.b].sort()} ${one.relation}`, one])).values()],
    };
  }
  return { texts: isDue ? texts : [], known: texts.length - fresh.size, record };
}
