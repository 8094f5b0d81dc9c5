import { type Config, FILES } from "./config.ts";
import { integerProduct } from "./eight-bits.ts";
import { Graph, type Placed, TYPE } from "./onnx.ts";

/** BERT or DeBERTa-v3 as an ONNX graph over one sequence, so with no padding or mask. It gives a classifier's logits. */
export function buildNetwork(config: Config, placed: Map<string, Placed>): Uint8Array {
  const graph = new Graph();
  const apply = graph.apply.bind(graph);
  const bert = config.model_type === "bert";
  const heads = config.num_attention_heads;
  const headSize = config.hidden_size / heads;

  function weight(name: string): string {
    const tensor = placed.get(name);
    if (!tensor) throw new Error(`it has no tensor ${name}`);
    return graph.stored(name, FILES.weights, tensor);
  }

  function linear(input: string, name: string, isConstant = false): string {
    const [matrix, bias] = [weight(`${name}.weight`), weight(`${name}.bias`)];
    const [inputs = 0] = placed.get(matrix)?.shape ?? [];
    if (!placed.has(`${matrix}.scales`)) return apply("Gemm", [input, matrix, bias], { transB: 1 });
    return apply("Add", [
      integerProduct(graph, { input, inputs, isConstant }, matrix, weight(`${matrix}.scales`)),
      bias,
    ]);
  }

  const add = (...terms: string[]) => terms.reduce((sum, term) => apply("Add", [sum, term]));
  const normalise = (input: string, name: string) =>
    apply("LayerNormalization", [input, weight(`${name}.LayerNorm.weight`), weight(`${name}.LayerNorm.bias`)], {
      epsilon: { real: config.layer_norm_eps },
    });
  const lookUp = (table: string, input: string) =>
    apply("Cast", [apply("Gather", [weight(`embeddings.${table}_embeddings.weight`), graph.input(input)])], {
      to: TYPE.F32,
    });
  const byHead = (input: string, perm = [1, 0, 2]) =>
    apply("Transpose", [apply("Reshape", [input, graph.integers(-1, heads, headSize)])], { perm });
  const firstToken = (input: string) => apply("Gather", [input, graph.integers(0)]);

  /** DeBERTa also scores each token against its distance from each other token. */
  function distanceScores() {
    const table = normalise(weight("encoder.rel_embeddings.weight"), "encoder");
    const [from, to] = ["from", "to"].map((name) => graph.input(name)) as [string, string];
    const used = (input: string, axis: number) =>
      apply("Slice", [input, from, to, apply("Cast", [graph.integers(axis)], { to: TYPE.I32 })]);
    const distances = apply("Expand", [graph.input("distances"), graph.integers(heads, 1, 1)]);
    return (queries: string, keys: string, project: (input: string, part: string) => string) => {
      const asKeys = used(byHead(project(table, "key"), [1, 2, 0]), 2);
      const asQueries = used(byHead(project(table, "query")), 1);
      return [
        apply("GatherElements", [apply("MatMul", [queries, asKeys]), distances], { axis: 2 }),
        apply("GatherElements", [apply("MatMul", [asQueries, keys]), distances], { axis: 1 }),
      ];
    };
  }
  const byDistance = bert ? () => [] : distanceScores();

  function attend(input: string, layer: string): string {
    const project = (rows: string, part: string) =>
      linear(rows, `${layer}.attention.self.${part}${bert ? "" : "_proj"}`, rows !== input);
    const queries = byHead(project(input, "query"));
    const keys = byHead(project(input, "key"), [1, 2, 0]);
    const scores = [apply("MatMul", [queries, keys]), ...byDistance(queries, keys, project)];
    const shares = apply("Softmax", [apply("Mul", [add(...scores), graph.real((headSize * scores.length) ** -0.5)])]);
    const mixed = apply("Transpose", [apply("MatMul", [shares, byHead(project(input, "value"))])], { perm: [1, 0, 2] });
    return apply("Reshape", [mixed, graph.integers(-1, config.hidden_size)]);
  }

  const places = bert ? [lookUp("position", "positions"), lookUp("token_type", "segments")] : [];
  let state = normalise(add(lookUp("word", "tokens"), ...places), "embeddings");
  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `encoder.layer.${index}`;
    const join = (input: string, name: string) => normalise(add(linear(input, `${name}.dense`), state), name);
    let attended = attend(state, layer);
    // A classifier reads only the first token, so the last layer need not finish the others.
    if (index === config.num_hidden_layers - 1) [attended, state] = [firstToken(attended), firstToken(state)];
    state = join(attended, `${layer}.attention.output`);
    state = join(apply("Gelu", [linear(state, `${layer}.intermediate.dense`)]), `${layer}.output`);
  }
  return graph.encode(linear(apply(bert ? "Tanh" : "Gelu", [linear(state, "pooler.dense")]), "classifier"));
}
