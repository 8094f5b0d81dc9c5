import { ModelError } from "../model.ts";

interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
}

/** llama.cpp refuses longer counted repetitions; past this, the reply's token limit is the only bound. */
const MAX_COUNTED = 1000;

const SHARED_RULES = [
  // Only characters that are one unit long in JavaScript too, so that both sides agree on a string's length.
  String.raw`char ::= [ !#-\x5B\x5D-\uD7FF\uE000-\uFFFF] | "\\" ["\\nt]`,
  // A model that is denied the space that it wants here writes "," as the next item.
  `comma ::= "," " "?`,
  `natural ::= "0" | [1-9] [0-9]{0,14}`,
  `fraction ::= "." [0-9]{1,6}`,
];

/**
 * A GBNF grammar for the schema's JSON on one line, since layout costs tokens. The space after a colon stays: without
 * it, a model often leaves a string empty or starts more JSON inside it.
 */
export function compactGrammar(root: Record<string, unknown>): string {
  const rules: string[] = [];

  function rule(schema: Schema): string {
    const body = expression(schema);
    rules.push(`r${rules.length} ::= ${body}`);
    return `r${rules.length - 1}`;
  }

  function expression(schema: Schema): string {
    if ("const" in schema) return oneOf([schema.const]);
    if (schema.enum?.length) return oneOf(schema.enum);
    if (schema.anyOf) return schema.anyOf.map(rule).join(" | ");
    if (Array.isArray(schema.type)) return schema.type.map((type) => rule({ ...schema, type })).join(" | ");
    switch (schema.type) {
      case "object": {
        const fields = Object.entries(schema.properties ?? {}).map(
          ([key, value]) => `${literal(`${JSON.stringify(key)}: `)} ${rule(value)}`,
        );
        return `"{" ${fields.join(" comma ")} "}"`;
      }
      case "array": {
        const { items = {}, minItems = 0, maxItems = Infinity } = schema;
        if (maxItems === 0) return '"[]"';
        const item = rule(items);
        const list = `${item} ${repeated(`(comma ${item})`, Math.max(0, minItems - 1), maxItems - 1)}`;
        return `"[" (${list})${minItems === 0 ? "?" : ""} "]"`;
      }
      case "string":
        return `"\\"" ${repeated("char", schema.minLength ?? 0, schema.maxLength ?? Infinity)} "\\""`;
      case "integer":
        return integer(schema);
      case "number":
        return `${sign(schema)} natural fraction?`;
      case "boolean":
        return oneOf([true, false]);
      case "null":
        return oneOf([null]);
      default:
        throw new ModelError(`The embedded model cannot follow the schema ${JSON.stringify(schema)}. Give it a type.`);
    }
  }

  return [`root ::= ${rule(root)}`, ...rules, ...SHARED_RULES].join("\n");
}

function integer(schema: Schema): string {
  const { minimum = -Infinity, maximum = Infinity } = schema;
  if (maximum - minimum > MAX_COUNTED) return `${sign(schema)} natural`;
  return oneOf(Array.from({ length: maximum - minimum + 1 }, (_, step) => minimum + step));
}

function sign({ minimum = -Infinity }: Schema): string {
  return minimum < 0 ? '"-"?' : "";
}

function repeated(item: string, least: number, most: number): string {
  return most === 0 ? "" : `${item}{${least},${most > MAX_COUNTED ? "" : most}}`;
}

function oneOf(values: unknown[]): string {
  return values.map((value) => literal(JSON.stringify(value))).join(" | ");
}

/** On text that is already JSON, only quotes and backslashes get escaped, and GBNF escapes those alike. */
function literal(json: string): string {
  return JSON.stringify(json);
}
