const HIDDEN = 64;
const FEED_FORWARD = 128;
const LAYERS = 2;
const SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"];

const CHAT_TEMPLATE =
  "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}" +
  "{% if enable_thinking is defined and enable_thinking is false %}{{ '<think>\n\n</think>\n\n' }}{% endif %}{% endif %}";

/** Byte-level BPE writes each byte as a printable character. */
function byteAlphabet(): string[] {
  let spare = 256;
  return Array.from({ length: 256 }, (_, byte) => {
    const printable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
    return String.fromCodePoint(printable ? byte : spare++);
  });
}

const tokens = [...SPECIAL, ...byteAlphabet(), "th", "<think>", "</think>"];

const shapes: [string, number[]][] = [
  ["model.embed_tokens.weight", [tokens.length, HIDDEN]],
  ["lm_head.weight", [tokens.length, HIDDEN]],
  ["model.norm.weight", [HIDDEN]],
  ...Array.from({ length: LAYERS }, (_, layer) =>
    Object.entries({
      input_layernorm: [HIDDEN],
      post_attention_layernorm: [HIDDEN],
      "self_attn.q_proj": [HIDDEN, HIDDEN],
      "self_attn.k_proj": [HIDDEN / 2, HIDDEN],
      "self_attn.v_proj": [HIDDEN / 2, HIDDEN],
      "self_attn.o_proj": [HIDDEN, HIDDEN],
      "mlp.gate_proj": [FEED_FORWARD, HIDDEN],
      "mlp.up_proj": [FEED_FORWARD, HIDDEN],
      "mlp.down_proj": [HIDDEN, FEED_FORWARD],
    }).map(([part, shape]): [string, number[]] => [`model.layers.${layer}.${part}.weight`, shape]),
  ).flat(),
];

let state = 1;
/** Multiples of 1/256 below 1/4, which bfloat16 holds exactly. */
function randomWeight(): number {
  state = (state * 48271) % 2147483647;
  return ((state % 127) - 63) / 256;
}

export const tinyWeights = new Map(
  shapes.map(([name, [rows = 1, columns]]) => [
    name,
    Float32Array.from({ length: rows * (columns ?? 1) }, columns ? randomWeight : () => 1),
  ]),
);

function safetensors(dtype: string, held = shapes): Buffer {
  const header: Record<string, unknown> = { __metadata__: { format: "pt" } };
  const data: Buffer[] = [];
  let offset = 0;
  for (const [name, shape] of held) {
    const bits = new Uint32Array((tinyWeights.get(name) as Float32Array).buffer);
    const bytes = Buffer.from(Uint16Array.from(bits, (value) => value >>> 16).buffer);
    header[name] = { dtype, shape, data_offsets: [offset, offset + bytes.length] };
    offset += bytes.length;
    data.push(bytes);
  }
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

/** A repository with a Llama model of random weights: it follows a grammar, and means nothing. */
export function tinyRepository({ config = {}, dtype = "BF16" } = {}): Record<string, Buffer> {
  const json = (value: unknown) => Buffer.from(JSON.stringify(value));
  return {
    "model.safetensors": safetensors(dtype),
    "config.json": json({
      model_type: "llama",
      hidden_act: "silu",
      hidden_size: HIDDEN,
      intermediate_size: FEED_FORWARD,
      max_position_embeddings: 1024,
      num_hidden_layers: LAYERS,
      num_attention_heads: 2,
      num_key_value_heads: 1,
      rms_norm_eps: 1e-5,
      rope_theta: 10000,
      vocab_size: tokens.length,
      bos_token_id: 1,
      eos_token_id: 2,
      ...config,
    }),
    "tokenizer.json": json({
      normalizer: null,
      pre_tokenizer: {
        pretokenizers: [
          { type: "Digits", individual_digits: true },
          { type: "ByteLevel", add_prefix_space: false, use_regex: true },
        ],
      },
      added_tokens: [...SPECIAL, "<think>", "</think>"].map((content) => ({
        id: tokens.indexOf(content),
        content,
        special: SPECIAL.includes(content),
      })),
      model: { type: "BPE", vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: ["t h"] },
    }),
    "tokenizer_config.json": json({ chat_template: CHAT_TEMPLATE }),
  };
}

/** The same model as larger repositories hold one: its weights in two shards, and its template in a file. */
export function shardedRepository(): Record<string, Buffer> {
  const { "model.safetensors": _, "tokenizer_config.json": __, ...described } = tinyRepository();
  return {
    ...described,
    "model-00001-of-00002.safetensors": safetensors("BF16", shapes.slice(0, 8)),
    "model-00002-of-00002.safetensors": safetensors("BF16", shapes.slice(8)),
    "chat_template.jinja": Buffer.from(CHAT_TEMPLATE),
  };
}
