import { type TensorType, tensorBytes } from "./quantise.ts";

/** A bare number is written as an unsigned 32-bit integer. */
export type MetadataValue = string | boolean | number | { float: number } | { integers: number[] } | string[];

export interface TensorInfo {
  name: string;
  /** Outermost first, as in safetensors; GGUF stores the reverse. */
  shape: number[];
  type: TensorType;
}

const VERSION = 3;
const ALIGNMENT = 32;
const VALUE_TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const TENSOR_TYPE: Record<TensorType, number> = { F32: 0, Q4_0: 2, Q8_0: 8 };

/** Everything before the first tensor. The tensors follow in this order, each with its `padding`. */
export function ggufHeader(metadata: Record<string, MetadataValue>, tensors: TensorInfo[]): Buffer {
  const entries = Object.entries(metadata);
  const parts: Buffer[] = [Buffer.from("GGUF"), uint32(VERSION), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) parts.push(text(key), typed(value));
  let offset = 0;
  for (const { name, shape, type } of tensors) {
    parts.push(text(name), uint32(shape.length), ...shape.toReversed().map(uint64));
    parts.push(uint32(TENSOR_TYPE[type]), uint64(offset));
    const bytes = tensorBytes(type, shape);
    offset += bytes + padding(bytes).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, padding(header.length)]);
}

export function padding(bytes: number): Buffer {
  return Buffer.alloc((ALIGNMENT - (bytes % ALIGNMENT)) % ALIGNMENT);
}

function typed(value: MetadataValue): Buffer {
  if (typeof value === "string") return Buffer.concat([uint32(VALUE_TYPE.string), text(value)]);
  if (typeof value === "boolean") return Buffer.concat([uint32(VALUE_TYPE.bool), Buffer.of(Number(value))]);
  if (typeof value === "number") return Buffer.concat([uint32(VALUE_TYPE.uint32), uint32(value)]);
  if (Array.isArray(value)) return array(VALUE_TYPE.string, value.map(text));
  if ("integers" in value) return array(VALUE_TYPE.int32, value.integers.map(uint32));
  const float = Buffer.alloc(4);
  float.writeFloatLE(value.float);
  return Buffer.concat([uint32(VALUE_TYPE.float32), float]);
}

function array(type: number, items: Buffer[]): Buffer {
  return Buffer.concat([uint32(VALUE_TYPE.array), uint32(type), uint64(items.length), Buffer.concat(items)]);
}

function text(value: string): Buffer {
  const bytes = Buffer.from(value);
  return Buffer.concat([uint64(bytes.length), bytes]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

function uint64(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes;
}
