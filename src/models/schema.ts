import { z } from "zod";

export type JsonSchema = Record<string, unknown>;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const written = new WeakMap<z.ZodType, JsonSchema>();

/** What a model should write for `shape`. The shape's leniency is for reading, so the model is not told of it. */
export function schemaOf(shape: z.ZodType): JsonSchema {
  const schema = written.get(shape) ?? writeSchema(shape);
  written.set(shape, schema);
  return schema;
}

function writeSchema(shape: z.ZodType): JsonSchema {
  return mapSchema(z.toJSONSchema(shape), ({ $schema: _dialect, default: _fallback, ...node }) => {
    // Zod bounds every integer by the safe range, which only bloats a grammar.
    if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
    if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
    return node;
  });
}

/** Moves the keywords that a server would refuse into descriptions, where the model can still read them. */
export function relaxSchema(schema: JsonSchema, refused: (keyword: string, value: unknown) => boolean): JsonSchema {
  return mapSchema(schema, (node) => {
    const moved = Object.entries(node).filter(([keyword, value]) => refused(keyword, value));
    if (moved.length === 0) return node;
    for (const [keyword] of moved) delete node[keyword];
    const notes = moved.map(([keyword, value]) => `(${keyword}: ${value})`);
    return { ...node, description: [node.description, ...notes].filter(Boolean).join(" ") };
  });
}

export function withoutLengths(schema: JsonSchema): JsonSchema {
  return relaxSchema(schema, (keyword) => /^(min|max)Length$/.test(keyword));
}

/** llama.cpp and Ollama unroll a length limit into grammar rules, and refuse a grammar with too many. */
export function fitToGrammar(schema: JsonSchema): JsonSchema {
  return relaxSchema(schema, (keyword, value) => keyword === "maxLength" && Number(value) > 1000);
}

/** Visits schemas only, so a field that happens to be called `default` or `maximum` is left alone. */
function mapSchema(schema: JsonSchema, change: (node: JsonSchema) => JsonSchema): JsonSchema {
  const visit = (child: unknown): unknown => {
    if (Array.isArray(child)) return child.map(visit);
    return isObject(child) ? mapSchema(child, change) : child;
  };
  const node = { ...schema };
  for (const keyword of ["items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties"]) {
    if (keyword in node) node[keyword] = visit(node[keyword]);
  }
  for (const keyword of ["properties", "$defs"]) {
    const named = node[keyword];
    if (isObject(named)) node[keyword] = Object.fromEntries(Object.entries(named).map(([k, v]) => [k, visit(v)]));
  }
  return change(node);
}
