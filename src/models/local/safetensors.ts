import { z } from "zod";

const MAX_HEADER_BYTES = 16 * 2 ** 20;
const WEIGHT_BYTES = 2;

const headerEntry = z.object({
  dtype: z.string(),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

export interface StoredTensor {
  name: string;
  shape: number[];
}

/** Reads a bfloat16 safetensors file once, from front to back, holding only what was asked for. */
export class SafetensorsReader {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #rest: Uint8Array = new Uint8Array();

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** The tensors, in the order in which their weights follow. */
  async header(): Promise<StoredTensor[]> {
    const length = Number((await this.#bytes(8)).readBigUInt64LE());
    if (length > MAX_HEADER_BYTES) throw new Error("its weights are not in safetensors format");
    const { __metadata__, ...entries } = JSON.parse((await this.#bytes(length)).toString());
    const tensors = Object.entries(entries)
      .map(([name, entry]) => ({ name, ...headerEntry.parse(entry) }))
      .sort((a, b) => a.data_offsets[0] - b.data_offsets[0]);
    let offset = 0;
    for (const { name, dtype, shape, data_offsets } of tensors) {
      if (dtype !== "BF16") throw new Error(`only BF16 weights can be converted, and ${name} is ${dtype}`);
      const end = offset + shape.reduce((product, size) => product * size, WEIGHT_BYTES);
      if (data_offsets[0] !== offset || data_offsets[1] !== end) throw new Error(`${name} is misplaced in its file`);
      offset = end;
    }
    return tensors;
  }

  async weights(count: number): Promise<Float32Array> {
    const halves = new Uint16Array((await this.#bytes(count * WEIGHT_BYTES)).buffer);
    const bits = new Uint32Array(count);
    for (let i = 0; i < count; i++) bits[i] = (halves[i] as number) << 16;
    return new Float32Array(bits.buffer);
  }

  /** Drives the source to its end, which is where a download checks its checksum. */
  async finish(): Promise<void> {
    if (this.#rest.length > 0 || !(await this.#chunks.next()).done) throw new Error("its weights file is too long");
  }

  async #bytes(count: number): Promise<Buffer> {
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
