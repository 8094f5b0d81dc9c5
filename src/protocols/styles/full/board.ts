import { data, lines } from "../../../prompts/text.ts";
import { byId, type SeatState, type State } from "../../../record/state.ts";
import { clashes, type Finding, faultOf, findingsOf, passagesOf, standingOf } from "../../../referee/findings.ts";
import { isOpen } from "../../../referee/stances.ts";
import { claimsOf, liveConflicts } from "../../../referee/standing.ts";
import { board, describeClaim, describeConflict } from "../../common/briefing.ts";

export function describeFinding(finding: Finding): string {
  const { id, text, mark, flaw } = finding.chief;
  const fault = faultOf(finding);
  const about = fault ? `(${[fault.severity, fault.place].filter(Boolean).join(", ")}) ` : "";
  const doubt = mark !== "supported" && mark !== "unchecked" && `found ${mark}${flaw ? `: ${flaw}` : ""}`;
  const notes = [...passagesOf(finding), doubt].filter(Boolean);
  return `[${id}] ${about}${text}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}${fault?.fix ? ` Fix: ${fault.fix.replace(/\s+/g, " ")}` : ""}`;
}

export function liveFindings(state: State): Finding[] {
  return findingsOf(state).filter((finding) => !["withdrawn", "refuted"].includes(standingOf(state, finding)));
}

/** The debate as it stands, and the passages behind it. On an open question that is the pooled findings. */
export function debateSoFar(state: State, onTrial?: SeatState) {
  if (!isOpen(state)) {
    const { claims, passages, cases } = board(state, onTrial);
    return { claims, passages, text: cases };
  }
  const findings = liveFindings(state);
  const conflicts = liveConflicts(state);
  const latest = conflicts.filter(({ round }) => round === conflicts.at(-1)?.round);
  const exchanged = claimsOf(
    state,
    latest.flatMap(({ claim, reply }) => [claim, reply?.claim]),
  );
  const describe = (id: string) => describeClaim(byId(state.claims, id));
  const text = lines(
    data("the findings so far", findings.map(describeFinding)),
    data(
      "findings that cannot both be true",
      clashes(state).map(([a, b]) => `${a.chief.id} and ${b.chief.id}`),
    ),
    data(
      "the latest exchange",
      latest.map((one) => {
        const isUnlisted = one.target && !findings.some(({ chief }) => chief.id === one.target);
        return lines(
          describeConflict(one, describe),
          isUnlisted && `  The claim attacked: ${describe(one.target ?? "")}`,
        );
      }),
    ),
  );
  const passages = [...exchanged.flatMap(({ passages }) => passages), ...findings.flatMap(passagesOf)];
  return { claims: [...findings.map(({ chief }) => chief), ...exchanged], passages, text };
}
