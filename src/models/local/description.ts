import { z } from "zod";
import { BLOCK } from "./quantise.ts";

const count = z.int().positive();

const sizes = z.object({
  hidden_act: z.literal("silu"),
  rope_scaling: z.null().optional(),
  hidden_size: count.multipleOf(BLOCK),
  intermediate_size: count.multipleOf(BLOCK),
  max_position_embeddings: count,
  num_hidden_layers: count,
  num_attention_heads: count,
  num_key_value_heads: count,
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  vocab_size: count.max(2 ** 20),
  bos_token_id: z.int().nonnegative(),
  eos_token_id: z.int().nonnegative(),
});

const LLAMA_3_WORDS = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** A rule for splitting text, read as the name that llama.cpp gives it. */
function splitting(name: string, first: z.ZodType, use_regex: boolean) {
  const bytes = z.object({
    type: z.literal("ByteLevel"),
    add_prefix_space: z.literal(false),
    use_regex: z.literal(use_regex),
  });
  return z.object({ pretokenizers: z.tuple([first, bytes]) }).transform(() => name);
}

/** Narrow on purpose: any other variant would convert without complaint, and then talk nonsense. */
const description = z.object({
  config: z.discriminatedUnion("model_type", [
    sizes.extend({ model_type: z.literal("llama") }),
    // llama.cpp takes it for granted that every fourth layer has no positions.
    sizes.extend({ model_type: z.literal("smollm3"), no_rope_layer_interval: z.literal(4) }),
  ]),
  tokenizer: z.object({
    normalizer: z.null(),
    pre_tokenizer: z.union([
      splitting("smollm", z.object({ type: z.literal("Digits"), individual_digits: z.literal(true) }), true),
      splitting("llama-bpe", z.object({ pattern: z.object({ Regex: z.literal(LLAMA_3_WORDS) }) }), false),
    ]),
    added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
    model: z.object({
      type: z.literal("BPE"),
      vocab: z.record(z.string(), z.int()),
      merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(" "))])),
    }),
  }),
  template: z.string(),
});

/** What a repository says of its model: `config.json`, `tokenizer.json` and the chat template. */
export type Description = z.infer<typeof description>;

export function checkDescription(files: Record<keyof Description, unknown>): Description {
  const checked = description.safeParse(files);
  if (checked.success) return checked.data;
  const field = checked.error.issues[0]?.path.join(".");
  throw new Error(
    `it has no GGUF file, and only models built like SmolLM2 or SmolLM3 can be converted (${field} differs)`,
  );
}
