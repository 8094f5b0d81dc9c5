import protobuf from "protobufjs";

/** The fields of ONNX's file format that are written here, under their numbers in its specification. */
const FORMAT = `
message Model { optional int64 version = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
message Opset { optional string domain = 1; optional int64 version = 2; }
message Graph {
  repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
  repeated Value inputs = 11; repeated Value outputs = 12;
}
message Node {
  repeated string inputs = 1; repeated string outputs = 2; optional string operator = 4;
  repeated Attribute attributes = 5; optional string domain = 7;
}
message Attribute {
  optional string name = 1; optional float real = 2; optional int64 whole = 3; repeated int64 list = 8;
  optional int32 kind = 20;
}
message Tensor {
  repeated int64 shape = 1; optional int32 type = 2; repeated float reals = 4; repeated int32 small = 5;
  repeated int64 wholes = 7;
  optional string name = 8; repeated Entry place = 13; optional int32 external = 14;
}
message Entry { optional string key = 1; optional string value = 2; }
message Value { optional string name = 1; optional Type type = 2; }
message Type { optional Element tensor = 1; }
message Element { optional int32 type = 1; }`;

export const TYPE = { F32: 1, U8: 2, I8: 3, I32: 6, I64: 7, F16: 10, BF16: 16 };
const MICROSOFT = "com.microsoft";
const MICROSOFT_OPERATORS = ["MatMulIntegerToFloat", "Gelu"];

/** A tensor in the weights file. */
export interface Placed {
  type: keyof typeof TYPE;
  shape: number[];
  offset: number;
  length: number;
}

/** A bare number is an integer. */
type Attribute = number | number[] | { real: number };

/** An ONNX graph under construction. Each method returns the name of the value that it adds. */
export class Graph {
  readonly #nodes: object[] = [];
  readonly #constants = new Map<string, object>();
  readonly #inputs: object[] = [];

  input(name: string): string {
    this.#inputs.push({ name, type: { tensor: { type: TYPE.I32 } } });
    return name;
  }

  stored(name: string, location: string, { type, shape, offset, length }: Placed): string {
    const place = Object.entries({ location, offset, length }).map(([key, value]) => ({ key, value: `${value}` }));
    return this.#constant(name, { type: TYPE[type], shape, place, external: 1 });
  }

  integers(...wholes: number[]): string {
    return this.#constant(`[${wholes}]`, { type: TYPE.I64, shape: [wholes.length], wholes });
  }

  real(value: number): string {
    return this.#constant(`${value}`, { type: TYPE.F32, reals: [value] });
  }

  byte(value: number): string {
    return this.#constant(`byte ${value}`, { type: TYPE.U8, small: [value] });
  }

  matrix(name: string, rows: number, reals: number[]): string {
    return this.#constant(name, { type: TYPE.F32, shape: [rows, reals.length / rows], reals });
  }

  apply(operator: string, inputs: string[], settings: Record<string, Attribute> = {}): string {
    const output = `${operator}${this.#nodes.length}`;
    const attributes = Object.entries(settings).map(([name, value]) => {
      if (typeof value === "number") return { name, whole: value, kind: 2 };
      return Array.isArray(value) ? { name, list: value, kind: 7 } : { name, ...value, kind: 1 };
    });
    const domain = MICROSOFT_OPERATORS.includes(operator) ? MICROSOFT : "";
    this.#nodes.push({ operator, inputs, outputs: [output], attributes, domain });
    return output;
  }

  encode(output: string): Uint8Array {
    const graph = {
      name: "encoder",
      nodes: this.#nodes,
      constants: [...this.#constants.values()],
      inputs: this.#inputs,
      outputs: [{ name: output, type: { tensor: { type: TYPE.F32 } } }],
    };
    const opsets = [
      { domain: "", version: 17 },
      { domain: MICROSOFT, version: 1 },
    ];
    return protobuf.parse(FORMAT).root.lookupType("Model").encode({ version: 8, graph, opsets }).finish();
  }

  #constant(name: string, tensor: object): string {
    this.#constants.set(name, { name, ...tensor });
    return name;
  }
}
