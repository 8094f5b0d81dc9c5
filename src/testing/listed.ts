import { isObject } from "../models/schema.ts";
import type { TaskData } from "../prompts/task-data.ts";
import { isCode, setAsMarkdown } from "../record/answer-text.ts";
import type { Form } from "../record/parts.ts";

type Reply = Record<string, unknown>;

const listOf = (byId: unknown) => Object.entries(Object(byId)).map(([id, entry]) => ({ id, ...Object(entry) }));
const keyed = (reply: Reply, prefix: string) => Object.entries(reply).filter(([key]) => key.startsWith(prefix));

function marks(reply: Reply, { items = [], passages = [] }: TaskData, isTerse: boolean) {
  const all = keyed(reply, "claim").map(([id, mark]) => {
    const own = items.find((item) => item.id === id)?.passages ?? [];
    const named = [reply[id.replace("claim", "basis")] ?? []]
      .flat()
      .map((letter) => own[String(letter).charCodeAt(0) - 97]);
    const basis = passages.flatMap(({ id, text }) => (named.includes(text) ? Number(id) : []));
    return { claim: Number(id.replace("claim", "")), mark, basis };
  });
  return {
    supported: all
      .filter(({ mark }) => mark === "supported")
      .map(({ claim, basis }) =>
        isTerse ? [claim, ...(items[claim - 1]?.passages?.length === 1 ? [] : basis)] : { claim, basis },
      ),
    failed: all.flatMap(({ claim, mark }) =>
      mark === "supported" ? [] : { claim, flaw: reply[`flaw${claim}`] ?? "", mark },
    ),
    figuresHold: all.flatMap(({ claim }) => (reply[`figures${claim}`] === true ? claim : [])),
  };
}

function bearings(reply: Reply, byAnswer: boolean) {
  const rows = keyed(reply, "claim").map(([, row]) => Object.values(Object(row)));
  const thatAre = (is: string, line: unknown[]) => line.flatMap((bearing, at) => (bearing === is ? at + 1 : []));
  const sorted = (line: unknown[]) => ({ for: thatAre("for", line), against: thatAre("against", line) });
  const pairs = keyed(reply, "pair").map(([id, relation]) => ({ id, relation }));
  if (!byAnswer) return { claims: rows.map((row, at) => ({ id: `claim${at + 1}`, ...sorted(row) })), pairs };
  const answers = (rows[0] ?? []).map((_, at) => ({ id: at + 1, ...sorted(rows.map((row) => row[at])) }));
  return { answers: answers.filter((answer) => answer.for.length + answer.against.length > 0), pairs };
}

function onlyNews({ same = [], conflicts = [] }: Reply, { fresh = [] }: TaskData) {
  const news = (groups: unknown) =>
    (groups as number[][]).filter((group) => group.some((one) => fresh.includes(`claim${one}`)));
  return { same: news(same), conflicts: news(conflicts) };
}

type Scripted = { text: string; form?: Form; passages?: string[]; covers?: string[]; kind?: string };

function markdownOf(sentences: Scripted[]): string {
  const groundsOf = ({ form, covers = [], passages = [], kind }: Scripted) => {
    const ids = [...covers, ...passages].join(", ");
    if (isCode(form)) return "";
    return kind === "reasoning" ? `[${ids ? `from ${ids}` : "own"}]` : ids && `[${ids}]`;
  };
  // Words with no grounds would run on into those of the next sentence.
  const apart = sentences.map((one, index) => {
    const before = sentences[index - 1];
    return before && !one.form && !groundsOf(before) ? { ...one, form: "paragraph" as const } : one;
  });
  return setAsMarkdown(apart, groundsOf);
}

/** A script gives its replies by id, and an answer by sentence, which is handy to amend. This sets them as the schema does, and drops what it lacks. */
export function inSchemaForm(reply: Reply, role: string, data: TaskData, schema?: Record<string, unknown>): Reply {
  const fields = Object(schema?.properties);
  if (role === "support") return marks(reply, data, fields.supported?.items?.type !== "object");
  if (role === "bearing") return bearings(reply, !("claims" in fields));
  if (role === "pool") return onlyNews(reply, data);
  if (role === "critique") return { critiques: listOf(reply) };
  const markdown = Array.isArray(reply.sentences) ? markdownOf(reply.sentences) : undefined;
  const entries = Object.entries({ shortAnswer: reply.stance, markdown, ...reply }).filter(
    ([key]) => !schema || key in fields,
  );
  return Object.fromEntries(
    entries.map(([key, value]) => [key, fields[key]?.type === "array" && isObject(value) ? listOf(value) : value]),
  );
}
