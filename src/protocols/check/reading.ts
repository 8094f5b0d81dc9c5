import { failureEvents } from "../../prompts/task.ts";
import type { DocumentClaim } from "../../record/check-setup.ts";
import { note } from "../../record/notes.ts";
import { understudies } from "../../referee/seating.ts";
import { periodsIn } from "../../referee/text/periods.ts";
import { failRun } from "../common/turns.ts";
import { askInTurn, type Debate, emitAll, warn } from "../debate.ts";
import { styleOf } from "../styles/style.ts";
import { inGroups, inOrder } from "./hearing.ts";
import { piecesOf } from "./pieces.ts";
import { checkSetupOf, claimsIn } from "./result.ts";
import { faithfulClaims, type Piece, placeClaims } from "./rules/claims.ts";
import { claimsTask } from "./tasks.ts";

const PIECES_AT_ONCE = 8;

async function drawClaims(check: Debate, piece: Piece, date: string) {
  const asked = await askInTurn(check, "claims", understudies(check.state, null), () =>
    claimsTask(piece, styleOf(check.state).guided),
  );
  const proposed = asked.value?.claims.map((claim) => ({ ...claim, sentence: Number(claim.sentence.slice(1)) - 1 }));
  return { drawn: proposed ? faithfulClaims(piece, proposed, date) : null, failures: asked.failures };
}

/** Finds the document's claims, piece by piece. A piece that an earlier check has read is not read again. */
export async function findClaims(check: Debate): Promise<DocumentClaim[]> {
  const { state } = check;
  const { document, known } = checkSetupOf(state);
  const date = document.date ?? state.setup.today;
  const earlier = new Map(known.pieces.map(({ hash, claims }) => [hash, claims]));
  const pieces = piecesOf(document);
  let count = 0;
  let isStuck = false;

  const read = async (piece: Piece) => {
    const drawn = earlier.get(piece.hash) ?? null;
    return { piece, ...(drawn || isStuck ? { drawn, failures: [] } : await drawClaims(check, piece, date)) };
  };
  for (const group of inGroups(pieces, PIECES_AT_ONCE)) {
    let unread = 0;
    for await (const { piece, drawn, failures } of inOrder(group, read)) {
      for (const failure of failures) emitAll(check, failureEvents("reader", failure));
      const claims = drawn && placeClaims(piece, drawn, count + 1, date);
      const place = piece.sentences
        .map((sentence) => sentence.place)
        .reduce((first, { end, lastLine }) => ({ start: first.start, line: first.line, end, lastLine }));
      check.emit({ type: "piece-read", hash: piece.hash, place, pieces: pieces.length, claims });
      count += claims?.length ?? 0;
      unread += Number(claims === null);
    }
    isStuck ||= unread === group.length;
  }
  if (pieces.length > 0 && state.check.pieces.every(({ claims }) => claims === null))
    failRun("No model could read the document", state);

  const claims = claimsIn(state.check);
  const [relative] = document.date ? [] : claims.flatMap(({ text }) => periodsIn(text, date));
  if (relative) warn(check, note("check-undated", relative.words));
  return claims;
}
