export type TensorType = "F32" | "Q4_0" | "Q8_0";

/** Weights that share one half-precision scale. */
export const BLOCK = 32;
const BITS_PER_WEIGHT: Record<TensorType, number> = { F32: 32, Q4_0: 4.5, Q8_0: 8.5 };

export function tensorBytes(type: TensorType, shape: number[]): number {
  return shape.reduce((product, size) => product * size, BITS_PER_WEIGHT[type] / 8);
}

/** Encodes weights in one of GGUF's tensor types. The quantised types take whole blocks. */
export function quantise(weights: Float32Array, type: TensorType): Uint8Array {
  if (type === "F32") return new Uint8Array(weights.buffer, weights.byteOffset, weights.byteLength);
  const out = Buffer.allocUnsafe(tensorBytes(type, [weights.length]));
  const writeBlock = type === "Q4_0" ? writeFourBitBlock : writeEightBitBlock;
  const step = tensorBytes(type, [BLOCK]);
  for (let from = 0, to = 0; from < weights.length; from += BLOCK, to += step) writeBlock(weights, from, out, to);
  return out;
}

function writeEightBitBlock(weights: Float32Array, from: number, out: Buffer, to: number): void {
  const scale = Math.abs(extreme(weights, from)) / 127;
  const inverse = scale === 0 ? 0 : 1 / scale;
  out.writeUInt16LE(halfBits(scale), to);
  for (let i = 0; i < BLOCK; i++) out[to + 2 + i] = (((weights[from + i] as number) * inverse + 128.5) | 0) - 128;
}

/** Levels run from -8 to 7, so the scale takes the sign that puts the largest weight on -8. */
function writeFourBitBlock(weights: Float32Array, from: number, out: Buffer, to: number): void {
  const scale = extreme(weights, from) / -8;
  const inverse = scale === 0 ? 0 : 1 / scale;
  out.writeUInt16LE(halfBits(scale), to);
  for (let i = 0; i < BLOCK / 2; i++) {
    const low = Math.min(15, ((weights[from + i] as number) * inverse + 8.5) | 0);
    const high = Math.min(15, ((weights[from + i + BLOCK / 2] as number) * inverse + 8.5) | 0);
    out[to + 2 + i] = low | (high << 4);
  }
}

/** The block's weight that is furthest from zero. */
function extreme(weights: Float32Array, from: number): number {
  let least = 0;
  let most = 0;
  for (let i = from; i < from + BLOCK; i++) {
    const weight = weights[i] as number;
    if (weight < least) least = weight;
    if (weight > most) most = weight;
  }
  return most > -least ? most : least;
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** IEEE half precision, which Node 20 lacks. */
function halfBits(value: number): number {
  const sign = value < 0 ? 0x8000 : 0;
  const size = Math.min(Math.abs(value), 65504);
  if (size < 2 ** -14) return sign | Math.round(size * 2 ** 24);
  single[0] = size;
  return sign | ((((singleBits[0] as number) + 0x1000) >>> 13) - ((127 - 15) << 10));
}
