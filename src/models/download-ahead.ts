import { UsageError } from "../record/errors.ts";
import { entailersFor } from "./encoder/clerk-model.ts";
import { openEntailer, openReranker, RERANKER } from "./encoder/encoders.ts";
import type { ModelSettings } from "./model.ts";
import { oneLine } from "./one-line.ts";
import { openModel } from "./open.ts";

/** Gets what the embedded models `specs` and the ranking of passages need, and yields each name once it has run here. */
export async function* downloadAhead(specs: string[], settings: ModelSettings, signal: AbortSignal) {
  const other = specs.find((spec) => !/^(local|encoder)(:|$)/.test(spec));
  if (other !== undefined)
    throw new UsageError(`"${oneLine(other, 60)}" is not an embedded model. Name local:… or encoder:…, or none.`);
  for (const spec of specs) {
    if (spec.startsWith("local")) {
      const model = await openModel(spec, settings, signal);
      await model.close?.();
      yield model.id;
      continue;
    }
    for (const name of new Set(entailersFor(spec.slice("encoder:".length) || "auto", settings))) {
      await (await openEntailer(name, settings, signal)).read("It runs.", "It runs.", signal);
      yield `encoder:${name}`;
    }
  }
  await (await openReranker(settings, signal)).score("It runs.", ["It runs."], signal);
  yield RERANKER;
}
