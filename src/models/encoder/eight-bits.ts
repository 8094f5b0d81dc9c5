import { type Graph, TYPE } from "./onnx.ts";

// Matrix products in integers take half the time of floats, and a third of the memory. Done the usual way they ruin
// DeBERTa, because a few channels and a few tokens dwarf the rest. So the channels are first mixed by a Hadamard
// rotation, which leaves products as they are, and each token gets a scale of its own.

/** Channels that are mixed together. */
export const MIXED = 64;
/** With more, two products could overflow the 16 bits in which AVX2 adds them. */
const LARGEST_WEIGHT = 64;
const LARGEST_INPUT = 127;

/** Rotates each run of `MIXED` values in place, and stretches it by the root of that. */
function mix(values: Float32Array): Float32Array {
  for (let step = 1; step < MIXED; step *= 2)
    for (let from = 0; from < values.length; from += 2 * step)
      for (let i = from; i < from + step; i++) {
        const a = values[i] as number;
        const b = values[i + step] as number;
        values[i] = a + b;
        values[i + step] = a - b;
      }
  return values;
}

/** A layer's matrix, given as a row for each output, as a column of integers and a scale for each. */
export function toIntegers(weights: Float32Array, outputs: number) {
  const inputs = weights.length / outputs;
  const levels = new Int8Array(weights.length);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const row = mix(weights.subarray(output * inputs, (output + 1) * inputs));
    let most = 0;
    for (let i = 0; i < inputs; i++) most = Math.max(most, Math.abs(row[i] as number));
    const scale = most / LARGEST_WEIGHT || 1;
    scales[output] = scale / MIXED;
    for (let i = 0; i < inputs; i++) levels[i * outputs + output] = (((row[i] as number) / scale + 128.5) | 0) - 128;
  }
  return { levels, scales };
}

/** Multiplies by what `toIntegers` gave. The runtime shares the first steps among products with one input. */
export function integerProduct(
  graph: Graph,
  { input, inputs, isConstant }: { input: string; inputs: number; isConstant: boolean },
  levels: string,
  scales: string,
): string {
  const apply = graph.apply.bind(graph);
  const identity = Float32Array.from({ length: MIXED ** 2 }, (_, at) => Number(at % (MIXED + 1) === 0));
  const rotation = graph.matrix("rotation", MIXED, [...mix(identity)]);
  const runs = apply("MatMul", [apply("Reshape", [input, graph.integers(-1, MIXED)]), rotation]);
  const mixed = apply("Reshape", [runs, graph.integers(-1, inputs)]);
  const most = apply("ReduceMax", [apply("Abs", [mixed])], { axes: [1] });
  const [step, zero] = [graph.real(1 / LARGEST_INPUT), graph.byte(128)];
  const rounded = apply("QuantizeLinear", [apply("Div", [mixed, most]), step, zero]);
  if (!isConstant) return apply("Mul", [apply("MatMulIntegerToFloat", [rounded, levels, step, scales, zero]), most]);
  // The runtime works out constants once, at loading, but only through standard operators.
  const product = apply("Cast", [apply("MatMulInteger", [rounded, levels, zero])], { to: TYPE.F32 });
  return [step, scales, most].reduce((scaled, factor) => apply("Mul", [scaled, factor]), product);
}
