import { isObject } from "../models/schema.ts";
import type { TaskData } from "../prompts/task-data.ts";

type Reply = Record<string, unknown>;

const listOf = (byId: unknown) => Object.entries(Object(byId)).map(([id, entry]) => ({ id, ...Object(entry) }));
const keyed = (reply: Reply, prefix: string) => Object.entries(reply).filter(([key]) => key.startsWith(prefix));

function marks(reply: Reply, { items = [], passages = [] }: TaskData) {
  const all = keyed(reply, "claim").map(([id, mark]) => {
    const own = items.find((item) => item.id === id)?.passages ?? [];
    const named = [reply[id.replace("claim", "basis")] ?? []]
      .flat()
      .map((letter) => own[String(letter).charCodeAt(0) - 97]);
    const basis = passages.flatMap(({ id, text }) => (named.includes(text) ? Number(id) : []));
    return { claim: Number(id.replace("claim", "")), mark, basis };
  });
  return {
    supported: all.flatMap(({ claim, mark, basis }) => (mark === "supported" ? { claim, basis } : [])),
    failed: all.flatMap(({ claim, mark }) =>
      mark === "supported" ? [] : { claim, flaw: reply[`flaw${claim}`] ?? "", mark },
    ),
    figuresHold: all.flatMap(({ claim }) => (reply[`figures${claim}`] === true ? claim : [])),
  };
}

function bearings(reply: Reply) {
  const answersThatIt = (is: string, row: unknown) =>
    Object.values(Object(row)).flatMap((bearing, at) => (bearing === is ? at + 1 : []));
  return {
    claims: keyed(reply, "claim").map(([id, row]) => ({
      id,
      for: answersThatIt("for", row),
      against: answersThatIt("against", row),
    })),
    pairs: keyed(reply, "pair").map(([id, relation]) => ({ id, relation })),
  };
}

/** A script gives its replies by id, which is handy to amend. This lists them where the schema does, and drops what it lacks. */
export function inSchemaForm(reply: Reply, role: string, data: TaskData, schema?: Record<string, unknown>): Reply {
  if (role === "support") return marks(reply, data);
  if (role === "bearing") return bearings(reply);
  if (role === "critique") return { critiques: listOf(reply) };
  const fields = Object(schema?.properties);
  const entries = Object.entries({ shortAnswer: reply.stance, ...reply }).filter(([key]) => !schema || key in fields);
  return Object.fromEntries(
    entries.map(([key, value]) => {
      if (fields[key]?.type !== "array") return [key, value];
      return [
        key,
        isObject(value)
          ? listOf(value)
          : key === "answer" && typeof value === "string"
            ? [{ form: "lead", text: value }]
            : value,
      ];
    }),
  );
}
