// One encoder in a process of its own, since the runtime computes on the thread that calls it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type * as Runtime from "onnxruntime-common";
import { checkConfig, FILES } from "./config.ts";
import { inputsOf, sequences } from "./inputs.ts";
import type { Reply, Texts } from "./process.ts";

const [runtimePath = "", folder = "", threads] = process.argv.slice(2);
const json = (name: string) => JSON.parse(readFileSync(join(folder, name), "utf8"));

async function load() {
  const { InferenceSession, Tensor }: typeof Runtime = createRequire(import.meta.url)(runtimePath);
  const config = checkConfig(json(FILES.config));
  const tokenizer = new Tokenizer(json(FILES.tokenizer), {});
  const [start = 0, end = 0] = tokenizer.encode("").ids;
  // A text that spells a mark, such as [SEP], must not pass for two texts.
  const tokenise = (text: string) => tokenizer.encode(text).ids.filter((id: number) => id !== start && id !== end);
  const session = await InferenceSession.create(join(folder, FILES.graph), {
    intraOpNumThreads: Number(threads),
    logSeverityLevel: 4,
    // A spinning thread would take a core from the embedded model.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });
  return async ([first, second]: Texts) => {
    const other = tokenise(second);
    const outputs: number[][][] = [];
    for (const row of sequences(tokenise(first), other, { start, end }, config.max_position_embeddings)) {
      const results: number[][] = [];
      for (const sequence of row) {
        const feeds = Object.entries(inputsOf(sequence, config)).map(([name, [values, shape]]) => [
          name,
          new Tensor("int32", Int32Array.from(values), shape),
        ]);
        const [output] = Object.values(await session.run(Object.fromEntries(feeds)));
        results.push([...((output as Runtime.Tensor).data as Float32Array)]);
      }
      outputs.push(results);
    }
    return outputs;
  };
}

let loading: ReturnType<typeof load> | undefined;
process.on("message", async (texts: Texts) => {
  loading ??= load();
  const reply: Reply = await loading
    .then(async (run) => ({ outputs: await run(texts) }))
    .catch((error) => ({ cause: String(error?.message ?? error) }));
  process.send?.(reply);
});
