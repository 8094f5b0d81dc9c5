import { z } from "zod";

const MAX_HEADER_BYTES = 16 * 2 ** 20;
const BYTES = { BF16: 2, F16: 2, F32: 4, I64: 8 };

const headerEntry = z.object({
  dtype: z.enum(["BF16", "F16", "F32", "I64"]),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

function checked(name: string, entry: unknown) {
  const { data } = headerEntry.safeParse(entry);
  if (!data) throw new Error(`its tensor ${name} is of a kind that cannot be converted`);
  return data;
}

/** The value of each 16-bit float, which Node 20 cannot read. */
function halfValues(fractionBits: number): Float32Array {
  const bias = 2 ** (14 - fractionBits) - 1;
  return Float32Array.from({ length: 2 ** 16 }, (_, bits) => {
    const exponent = (bits & 0x7fff) >> fractionBits;
    const fraction = (bits % 2 ** fractionBits) / 2 ** fractionBits;
    return (bits >> 15 ? -1 : 1) * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - bias);
  });
}
const F16_VALUES = halfValues(10);
const BF16_VALUES = halfValues(7);

export interface StoredTensor {
  name: string;
  shape: number[];
  type: keyof typeof BYTES;
  /** In bytes. */
  length: number;
}

/** Reads a safetensors file once, from front to back, holding only what was asked for. */
export class SafetensorsReader {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #rest: Uint8Array = new Uint8Array();

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** The tensors, in the order in which their weights follow. */
  async header(): Promise<StoredTensor[]> {
    const length = Number((await this.bytes(8)).readBigUInt64LE());
    if (length > MAX_HEADER_BYTES) throw new Error("its weights are not in safetensors format");
    const { __metadata__, ...entries } = JSON.parse((await this.bytes(length)).toString());
    const tensors = Object.entries(entries)
      .map(([name, entry]) => ({ name, ...checked(name, entry) }))
      .sort((a, b) => a.data_offsets[0] - b.data_offsets[0]);
    let offset = 0;
    return tensors.map(({ name, dtype, shape, data_offsets: [from, to] }) => {
      const length = shape.reduce((product, size) => product * size, BYTES[dtype]);
      if (from !== offset || to !== from + length) throw new Error(`${name} is misplaced in its file`);
      offset = to;
      return { name, shape, type: dtype, length };
    });
  }

  async weights(count: number, type: Exclude<StoredTensor["type"], "I64">): Promise<Float32Array> {
    const { buffer } = await this.bytes(count * BYTES[type]);
    if (type === "F32") return new Float32Array(buffer);
    const halves = new Uint16Array(buffer);
    const values = type === "F16" ? F16_VALUES : BF16_VALUES;
    const weights = new Float32Array(count);
    for (let i = 0; i < count; i++) weights[i] = values[halves[i] as number] as number;
    return weights;
  }

  /** Drives the source to its end, which is where a download checks its checksum. */
  async finish(): Promise<void> {
    if (this.#rest.length > 0 || !(await this.#chunks.next()).done) throw new Error("its weights file is too long");
  }

  async bytes(count: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafeSlow(count);
    for (let filled = 0; filled < count; ) {
      if (this.#rest.length === 0) {
        const next = await this.#chunks.next();
        if (next.done) throw new Error("its weights file ends early");
        this.#rest = next.value;
      }
      const part = this.#rest.subarray(0, count - filled);
      bytes.set(part, filled);
      filled += part.length;
      this.#rest = this.#rest.subarray(part.length);
    }
    return bytes;
  }
}
