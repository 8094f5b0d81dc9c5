import { z } from "zod";

const count = z.int().positive();

const common = z.object({
  hidden_act: z.literal("gelu"),
  hidden_size: count,
  num_hidden_layers: count,
  num_attention_heads: count,
  max_position_embeddings: count.min(16),
  layer_norm_eps: z.number(),
  id2label: z.record(z.string(), z.string()).default({}),
});

/** Narrow on purpose: another variant would run without complaint, and give wrong scores. */
const config = z.discriminatedUnion("model_type", [
  common.extend({ model_type: z.literal("bert"), position_embedding_type: z.literal("absolute").optional() }),
  common.extend({
    model_type: z.literal("deberta-v2"),
    position_buckets: count,
    max_relative_positions: z.literal(-1),
    norm_rel_ebd: z.literal("layer_norm"),
    pooler_hidden_act: z.literal("gelu"),
    pos_att_type: z.array(z.enum(["p2c", "c2p"])).length(2),
    position_biased_input: z.literal(false),
    relative_attention: z.literal(true),
    share_att_key: z.literal(true),
    type_vocab_size: z.literal(0),
    conv_kernel_size: z.literal(0).optional(),
  }),
]);

export type Config = z.infer<typeof config>;

export function checkConfig(json: unknown): Config {
  const checked = config.safeParse(json);
  if (checked.success) return checked.data;
  throw new Error(`only BERT and DeBERTa-v3 encoders can be run (${checked.error.issues[0]?.path.join(".")} differs)`);
}

/** What an encoder's folder holds. */
export const FILES = {
  config: "config.json",
  tokenizer: "tokenizer.json",
  graph: "graph.onnx",
  weights: "weights.bin",
};
