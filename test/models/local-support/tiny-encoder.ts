const WORDS = "[PAD] [UNK] [CLS] [SEP] the cat dog sat ran on a mat not query passage :".split(" ");

/** The files of a BERT or DeBERTa-v3 with seeded random weights, two layers and room for 32 tokens. */
export function tinyEncoder(kind, { labels = [], hidden = 16, config = {} } = {}) {
  const bert = kind === "bert";
  const dense = (name, outputs = hidden) => [
    [`${name}.weight`, [outputs, hidden]],
    [`${name}.bias`, [outputs]],
  ];
  const norm = (name) => ["weight", "bias"].map((part) => [`${name}.LayerNorm.${part}`, [hidden]]);
  const layer = (name) => [
    ...["query", "key", "value"].flatMap((part) => dense(`${name}.attention.self.${part}${bert ? "" : "_proj"}`)),
    ...["attention.output", "intermediate", "output"].flatMap((part) => dense(`${name}.${part}.dense`)),
    ...["attention.output", "output"].flatMap((part) => norm(`${name}.${part}`)),
  ];
  const body = [
    ["embeddings.word_embeddings.weight", [WORDS.length, hidden]],
    ...norm("embeddings"),
    ...[0, 1].flatMap((index) => layer(`encoder.layer.${index}`)),
    ...(bert
      ? [
          ["embeddings.position_embeddings.weight", [32, hidden]],
          ["embeddings.token_type_embeddings.weight", [2, hidden]],
          ...dense("pooler.dense"),
        ]
      : [["encoder.rel_embeddings.weight", [16, hidden]], ...norm("encoder")]),
  ].map(([name, shape]) => [labels.length > 0 ? `${bert ? "bert" : "deberta"}.${name}` : name, shape]);
  const head = labels.length > 0 ? [...(bert ? [] : dense("pooler.dense")), ...dense("classifier", labels.length)] : [];

  let seed = 1;
  let offset = 0;
  const header = {};
  const data = [...body, ...head].map(([name, shape]) => {
    const values = Float32Array.from({ length: shape[0] * (shape[1] ?? 1) }, () => {
      seed = (seed * 48271) % 2147483647;
      return Number(name.endsWith("LayerNorm.weight")) + ((seed % 127) - 63) / 32 / Math.sqrt(hidden);
    });
    header[name] = { dtype: "F32", shape, data_offsets: [offset, offset + values.byteLength] };
    offset += values.byteLength;
    return Buffer.from(values.buffer);
  });
  const json = (value) => Buffer.from(JSON.stringify(value));
  const length = Buffer.alloc(8);
  length.writeUInt32LE(json(header).length);
  const special = (content, id) => ({ id, content, special: true, normalized: false });
  return {
    "model.safetensors": Buffer.concat([length, json(header), ...data]),
    "tokenizer.json": json({
      added_tokens: WORDS.slice(0, 4).map(special),
      normalizer: { type: "Lowercase" },
      pre_tokenizer: { type: "BertPreTokenizer" },
      post_processor: { type: "BertProcessing", cls: ["[CLS]", 2], sep: ["[SEP]", 3] },
      decoder: null,
      model: { type: "WordPiece", unk_token: "[UNK]", vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])) },
    }),
    "config.json": json({
      model_type: kind,
      vocab_size: WORDS.length,
      hidden_act: "gelu",
      hidden_size: hidden,
      intermediate_size: hidden,
      num_hidden_layers: 2,
      num_attention_heads: 2,
      max_position_embeddings: 32,
      layer_norm_eps: 1e-7,
      ...(labels.length > 0 && { id2label: { ...labels } }),
      ...(!bert && {
        position_buckets: 8,
        max_relative_positions: -1,
        norm_rel_ebd: "layer_norm",
        pooler_hidden_act: "gelu",
        pooler_hidden_size: hidden,
        pos_att_type: ["p2c", "c2p"],
        position_biased_input: false,
        relative_attention: true,
        share_att_key: true,
        type_vocab_size: 0,
      }),
      ...config,
    }),
  };
}

export const ENTAILMENT_LABELS = ["contradiction", "entailment", "neutral"];
