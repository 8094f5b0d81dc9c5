import { SafetensorsReader } from "../local/safetensors.ts";
import { MIXED, toIntegers } from "./eight-bits.ts";
import type { Placed } from "./onnx.ts";

/** A matrix with a shorter side is quick enough as it is. */
const LEAST_FOR_INTEGERS = 512;
const ALIGNMENT = 64;
const ROWS_AT_A_TIME = 4096;

/** Turns a stream of safetensors into the weights file, with large matrices in integers, and fills in `placed`. */
export async function* convertWeights(
  safetensors: AsyncIterable<Uint8Array>,
  placed: Map<string, Placed>,
): AsyncGenerator<Uint8Array> {
  let offset = 0;
  function* place(name: string, type: Placed["type"], shape: number[], length: number) {
    const gap = -offset & (ALIGNMENT - 1);
    yield new Uint8Array(gap);
    placed.set(name, { type, shape, offset: offset + gap, length });
    offset += gap + length;
  }
  function* write(name: string, shape: number[], values: Float32Array | Int8Array) {
    yield* place(name, values instanceof Float32Array ? "F32" : "I8", shape, values.byteLength);
    yield new Uint8Array(values.buffer);
  }

  const reader = new SafetensorsReader(safetensors);
  for (const { name: fullName, shape, type, length } of await reader.header()) {
    const name = fullName.replace(/^(bert|deberta)\./, "");
    const [rows = 1, columns = 1] = shape;
    if (type === "I64") await reader.bytes(length);
    else if (name === "embeddings.word_embeddings.weight") {
      // Left as it is: the file is mapped, so only the rows of the words that occur are ever in memory.
      yield* place(name, type, shape, length);
      for (let row = 0; row < rows; row += ROWS_AT_A_TIME)
        yield await reader.bytes((Math.min(ROWS_AT_A_TIME, rows - row) * length) / rows);
    } else if (
      name.startsWith("encoder.layer.") &&
      columns % MIXED === 0 &&
      Math.min(rows, columns) >= LEAST_FOR_INTEGERS
    ) {
      const { levels, scales } = toIntegers(await reader.weights(rows * columns, type), rows);
      yield* write(name, [columns, rows], levels);
      yield* write(`${name}.scales`, [scales.length], scales);
    } else yield* write(name, shape, await reader.weights(rows * columns, type));
  }
  await reader.finish();
}
