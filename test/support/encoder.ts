import { knownAnswer } from "../../src/checker/controls.ts";
import { sideOf } from "./debates.ts";

export const entailed = (p = 0.99) => ({ entailed: p, neutral: 1 - p, contradicted: 0 });
export const contradicted = (p = 0.99) => ({ entailed: 0, neutral: 1 - p, contradicted: p });
export const silent = entailed(0);

/** It passes the controls, finds what a premise says word for word, and knows whether the bridge is open. */
function usualReading(premise, statement) {
  if (premise.includes(statement.replace(/\.$/, ""))) return entailed();
  if (!/bridge.*open to|open to lorries/.test(statement)) return silent;
  return { yes: entailed(), no: contradicted() }[sideOf(premise)] ?? silent;
}

/** `read` gives the scores for a premise and a statement, or nothing for the usual ones. */
export function scriptedEncoder(read = () => undefined) {
  const asked = [];
  return {
    ...{ id: "encoder:scripted", destination: "this machine", billing: "free", local: true, asked },
    worstCostUsd: () => null,
    complete: () => Promise.reject(new Error("An encoder was asked to write.")),
    async entail(premise, statement) {
      const known = knownAnswer(statement);
      if (known !== undefined) return known ? entailed() : silent;
      asked.push({ premise, statement });
      return read(premise, statement) ?? usualReading(premise, statement);
    },
  };
}
