import { gravityOf } from "../record/faults.ts";
import type { Claim, Conflict, PooledFinding } from "../record/parts.ts";
import { byId, isStanding, type State } from "../record/state.ts";
import { allStances } from "./stances.ts";
import { argued, bearingOn, isOnFinding, liveConflicts, relatedTo } from "./standing.ts";
import { plainText } from "./text/quotes.ts";

/** Claims that say the same. It has the words of its `chief`. */
export interface Finding {
  chief: Claim;
  claims: Claim[];
}

// Which claims belong together changes only when a claim or a relation is added.
const grouped = new WeakMap<State, { inputs: unknown[]; groups: Claim[][] }>();

function groupsOf(state: State): Claim[][] {
  const inputs = [state.claims, state.claims.length, state.relations.length];
  const known = grouped.get(state);
  if (known?.inputs.every((input, index) => input === inputs[index])) return known.groups;
  const groups: Claim[][] = [];
  const byText = new Map<string, Claim[]>();
  for (const claim of argued(state).filter(({ round, added }) => round === 0 || added)) {
    const twins = relatedTo(state, claim, "same");
    // What one speaker said as two things at once is two things, so a careless merge cannot swallow an item of a list.
    // A fault whose line another's twin has too is safe from that.
    const isShared = claim.fault?.code && twins.some(({ fault }) => fault?.place === claim.fault?.place);
    const fits = (group: Claim[]) =>
      group.some((other) => twins.includes(other)) &&
      (isShared || !group.some(({ speaker, round }) => speaker === claim.speaker && round === claim.round));
    const key = `${plainText(claim.text)} ${claim.fault?.place}`;
    const group = byText.get(key) ?? groups.find(fits) ?? [];
    if (group.length === 0) groups.push(group);
    group.push(claim);
    byText.set(key, group);
  }
  grouped.set(state, { inputs, groups });
  return groups;
}

function isBetter(a: Claim, b: Claim): boolean {
  const worth = (claim: Claim) => [
    Number(isStanding(claim)),
    Number(!claim.withdrawn),
    gravityOf(claim.fault),
    claim.text.length,
  ];
  const theirs = worth(b);
  return (
    (worth(a)
      .map((value, index) => value - (theirs[index] ?? 0))
      .find(Boolean) ?? 0) > 0
  );
}

const toFinding = (claims: Claim[]): Finding => ({
  claims,
  chief: claims.reduce((best, next) => (isBetter(next, best) ? next : best)),
});

/** Its chief may be a plain claim, if that was better borne out than the one that rated it. */
export const faultOf = ({ chief, claims }: Finding) => chief.fault ?? claims.find(({ fault }) => fault)?.fault;

/** The drafts' claims and those added later, pooled. Faults come first, the worst at the top. */
export function findingsOf(state: State): Finding[] {
  return groupsOf(state)
    .map(toFinding)
    .sort((a, b) => gravityOf(faultOf(b)) - gravityOf(faultOf(a)));
}

export function findingOf(state: State, claimId: string | null): Finding | undefined {
  const group = groupsOf(state).find((claims) => claims.some(({ id }) => id === claimId));
  return group && toFinding(group);
}

/** What supports it or, if nothing does, what it cites. */
export function passagesOf({ claims }: Pick<Finding, "claims">): string[] {
  const basis = claims.flatMap(({ mark, basis }) => (mark === "supported" ? basis : []));
  return [...new Set(basis.length > 0 ? basis : claims.flatMap(({ passages }) => passages))];
}

const holds = ({ claims }: Finding, id: string | null) => claims.some((claim) => claim.id === id);

export function conflictsOn(state: State, finding: Finding): Conflict[] {
  return liveConflicts(state).filter(
    (one) => isOnFinding(state, one) && (holds(finding, one.target) || holds(finding, one.claim)),
  );
}

function isRefuted(state: State, finding: Finding): boolean {
  return conflictsOn(state, finding).some(
    ({ ruling, target }) => ruling?.winner === (holds(finding, target) ? "attack" : "defence"),
  );
}

export function findingStands(state: State, finding: Finding): boolean {
  return isStanding(finding.chief) && !isRefuted(state, finding);
}

/** Pairs of standing findings that cannot both be true, less those that the dispute over the stance already covers. */
export function clashes(state: State): [Finding, Finding][] {
  const pairs = new Map<string, [Finding, Finding]>();
  for (const { a, b, relation } of state.relations) {
    if (relation !== "conflict") continue;
    const [first, second] = [findingOf(state, a), findingOf(state, b)];
    if (
      !first ||
      !second ||
      first.chief === second.chief ||
      !findingStands(state, first) ||
      !findingStands(state, second)
    )
      continue;
    const takeSides = allStances(state).some((stance) =>
      [first, second].some(({ chief }) => bearingOn(state, chief, stance) === "against"),
    );
    if (!takeSides) pairs.set(String([first.chief.id, second.chief.id].sort()), [first, second]);
  }
  return [...pairs.values()];
}

/** The clashes that are not yet a conflict. */
export function unheardClashes(state: State): [Finding, Finding][] {
  return clashes(state).filter(
    ([a, b]) => !conflictsOn(state, a).some(({ claim, target }) => holds(b, claim) || holds(b, target)),
  );
}

/** Whether a point still counts for its side: it was checked, and somebody still holds it. */
export function isHeld(state: State, claimId: string | null): boolean {
  const claims = findingOf(state, claimId)?.claims ?? (claimId ? [byId(state.claims, claimId)] : []);
  return claims.some(({ mark, withdrawn }) => mark === "supported" && !withdrawn);
}

function isUnsettled(state: State, { ruling, claim, target }: Conflict): boolean {
  if (ruling && ruling.winner !== "draw") return false;
  const stands = (id: string | null) => {
    const finding = findingOf(state, id);
    return finding ? findingStands(state, finding) : ruling !== null || isHeld(state, id);
  };
  return stands(claim) && stands(target);
}

/** The standing findings that have an open conflict, or that a sustained objection contradicts. */
export function disputedFindings(state: State): Finding[] {
  const unheard = unheardClashes(state).flat();
  const objected = state.objection?.sustained
    ? relatedTo(state, byId(state.claims, state.objection.claim), "conflict")
    : [];
  return findingsOf(state).filter(
    (finding) =>
      findingStands(state, finding) &&
      (unheard.some(({ chief }) => chief === finding.chief) ||
        objected.some(({ id }) => holds(finding, id)) ||
        conflictsOn(state, finding).some((conflict) => isUnsettled(state, conflict))),
  );
}

export function standingOf(state: State, finding: Finding, disputed: Finding[] = []): PooledFinding["standing"] {
  const { chief } = finding;
  if (chief.withdrawn) return "withdrawn";
  if (isRefuted(state, finding) || chief.ruledAgainst || chief.mark === "contradicted") return "refuted";
  if (!isStanding(chief)) return "unverified";
  return disputed.some((one) => one.chief === chief) ? "disputed" : "checked";
}

/** The share of the standing findings that have no open conflict. */
export function convergence(state: State): number {
  const standing = findingsOf(state).filter((finding) => findingStands(state, finding)).length;
  return standing === 0 ? 0 : Math.round(100 * (1 - disputedFindings(state).length / standing));
}

export const isCritical = (finding: Finding) => faultOf(finding)?.severity === "critical";
