import type { Mask } from "../evidence/secrets/mask.ts";
import type { Setup } from "../record/parts.ts";
import { excerptFrom } from "../record/state.ts";
import { toVerdict } from "../record/verdict.ts";
import type { Store } from "../store/store.ts";
import { type Inputs, readFinished, readInputs } from "./stored.ts";

const MOST_INHERITED_PASSAGES = 4;

export interface Inheritance {
  follows: NonNullable<Setup["follows"]>;
  /** Null for an imported run: a file from someone else must not choose the models, or name paths on this machine. */
  earlier: (Inputs & { setup: Setup }) | null;
}

/** What a follow-up takes over from an earlier run, which may have had masking off. */
export async function inherit(store: Store, id: string, mask: Mask): Promise<Inheritance> {
  const { state } = await readFinished(store, id);
  const { setup } = state;
  const verdict = toVerdict(state);
  const inputs = await readInputs(store, setup.id);
  const cited = [...new Set(verdict.sentences.flatMap(({ passages }) => passages))];
  const clean = async (text: string, name = "question") => (await mask(name, text)).text;
  const excerpts = await Promise.all(
    cited
      .map((passage) => excerptFrom(state, passage))
      .map(async (excerpt) => ({ ...excerpt, text: await clean(excerpt.text, excerpt.origin.location) })),
  );
  return {
    follows: {
      id: setup.id,
      question: await clean(setup.question),
      answer: `${await clean(verdict.answer)} (${verdict.outcome}, confidence ${verdict.confidence.level})`,
      excerpts: inputs
        ? excerpts.filter(({ origin }) => origin.kind !== "material").slice(0, MOST_INHERITED_PASSAGES)
        : [],
    },
    earlier: inputs && { ...inputs, setup },
  };
}
