import type { Description } from "./description.ts";
import { ggufHeader, type MetadataValue, padding, type TensorInfo } from "./gguf.ts";
import { quantise, tensorBytes } from "./quantise.ts";
import { SafetensorsReader, type StoredTensor } from "./safetensors.ts";

export const CONVERSIONS = ["Q4_0", "Q8_0"] as const;
export type Conversion = (typeof CONVERSIONS)[number];

const FILE_TYPE: Record<Conversion, number> = { Q4_0: 2, Q8_0: 7 };
const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4, unused: 5 };
const ROWS_AT_A_TIME = 256;

/** Turns streams of safetensors, one for each shard, into a stream of GGUF, a few rows at a time. */
export async function* convert(
  model: Description,
  safetensors: AsyncIterable<Uint8Array>[],
  conversion: Conversion,
): AsyncGenerator<Uint8Array> {
  // GGUF lists every tensor before the first weight, so the later shards wait with only their headers read.
  const shards = [];
  for (const reader of safetensors.map((bytes) => new SafetensorsReader(bytes)))
    shards.push({ reader, tensors: (await reader.header()).map((tensor) => planTensor(tensor, conversion)) });
  const everyTensor = shards.flatMap(({ tensors }) => tensors);
  yield ggufHeader({ ...architecture(model, conversion), ...vocabulary(model) }, everyTensor);
  const headRows = model.config.hidden_size / model.config.num_attention_heads;
  for (const { reader, tensors } of shards) {
    for (const tensor of tensors) yield* convertTensor(reader, tensor, headRows);
    await reader.finish();
  }
}

async function* convertTensor(reader: SafetensorsReader, { name, shape, type }: TensorInfo, headRows: number) {
  const [rows = 1, columns = 1] = shape;
  const rotary = /attn_[qk]\./.test(name);
  const step = rotary ? headRows : ROWS_AT_A_TIME;
  for (let row = 0; row < rows; row += step) {
    const weights = await reader.weights(Math.min(step, rows - row) * columns, "BF16");
    yield quantise(rotary ? interleaveHalves(weights, columns) : weights, type);
  }
  yield padding(tensorBytes(type, shape));
}

/** Transformers rotates a head's row i with row i + half; llama.cpp rotates neighbours. */
function interleaveHalves(head: Float32Array, columns: number): Float32Array {
  const half = head.length / columns / 2;
  const out = new Float32Array(head.length);
  for (let row = 0; row < 2 * half; row++) {
    const target = 2 * (row % half) + Math.floor(row / half);
    out.set(head.subarray(row * columns, (row + 1) * columns), target * columns);
  }
  return out;
}

const TENSOR_NAMES = new Map([
  ["model.embed_tokens.weight", "token_embd"],
  ["model.norm.weight", "output_norm"],
  ["lm_head.weight", "output"],
  ["input_layernorm.weight", "attn_norm"],
  ["self_attn.q_proj.weight", "attn_q"],
  ["self_attn.k_proj.weight", "attn_k"],
  ["self_attn.v_proj.weight", "attn_v"],
  ["self_attn.o_proj.weight", "attn_output"],
  ["post_attention_layernorm.weight", "ffn_norm"],
  ["mlp.gate_proj.weight", "ffn_gate"],
  ["mlp.up_proj.weight", "ffn_up"],
  ["mlp.down_proj.weight", "ffn_down"],
]);

function planTensor({ name, shape, type }: StoredTensor, conversion: Conversion): TensorInfo {
  if (type !== "BF16") throw new Error(`only BF16 weights can be converted, and ${name} is ${type}`);
  const [, layer, part = name] = /^model\.layers\.(\d+)\.(.+)$/.exec(name) ?? [];
  const known = TENSOR_NAMES.get(part);
  if (!known) throw new Error(`its tensor ${name} is not part of a plain Llama model`);
  // The embedding doubles as the output layer, where coarse weights hurt most.
  const matrixType = layer ? conversion : "Q8_0";
  return {
    name: `${layer ? `blk.${layer}.` : ""}${known}.weight`,
    shape,
    type: shape.length === 1 ? "F32" : matrixType,
  };
}

function architecture({ config }: Description, conversion: Conversion): Record<string, MetadataValue> {
  const name = config.model_type;
  return {
    "general.architecture": name,
    "general.file_type": FILE_TYPE[conversion],
    "general.quantization_version": 2,
    [`${name}.vocab_size`]: config.vocab_size,
    [`${name}.context_length`]: config.max_position_embeddings,
    [`${name}.embedding_length`]: config.hidden_size,
    [`${name}.feed_forward_length`]: config.intermediate_size,
    [`${name}.block_count`]: config.num_hidden_layers,
    [`${name}.attention.head_count`]: config.num_attention_heads,
    [`${name}.attention.head_count_kv`]: config.num_key_value_heads,
    [`${name}.attention.layer_norm_rms_epsilon`]: { float: config.rms_norm_eps },
    [`${name}.rope.dimension_count`]: config.hidden_size / config.num_attention_heads,
    [`${name}.rope.freq_base`]: { float: config.rope_theta },
  };
}

function vocabulary({ config, tokenizer, template }: Description): Record<string, MetadataValue> {
  const known = new Map<number, { text: string; type: number }>();
  for (const [text, id] of Object.entries(tokenizer.model.vocab)) known.set(id, { text, type: TOKEN_TYPE.normal });
  for (const { id, content, special } of tokenizer.added_tokens) {
    known.set(id, { text: content, type: special ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined });
  }
  const tokens = Array.from(
    { length: config.vocab_size },
    (_, id) => known.get(id) ?? { text: `[PAD${id}]`, type: TOKEN_TYPE.unused },
  );
  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": tokenizer.pre_tokenizer,
    "tokenizer.ggml.tokens": tokens.map((token) => token.text),
    "tokenizer.ggml.token_type": { integers: tokens.map((token) => token.type) },
    "tokenizer.ggml.merges": tokenizer.model.merges,
    "tokenizer.ggml.bos_token_id": config.bos_token_id,
    "tokenizer.ggml.eos_token_id": config.eos_token_id,
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": template,
  };
}
