import { once } from "node:events";
import { createInterface } from "node:readline";

/** The server-sent events of a response, as they come. */
export async function* eventsOf(response) {
  let pending = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (pending + chunk).split("\n\n");
    pending = blocks.pop();
    for (const block of blocks) {
      const fields = Object.fromEntries([...block.matchAll(/^(\w+): ([^\n]*)/gm)].map((match) => match.slice(1)));
      if (fields.data) yield { ...fields, data: JSON.parse(fields.data) };
    }
  }
}

/** A program that uses the HTTP API at `url`. */
export function clientOf(url) {
  async function call(method, path, body = undefined, headers = {}) {
    const response = await fetch(url + path, {
      method,
      redirect: "manual",
      headers: { ...(body !== undefined && { "content-type": "application/json" }), ...headers },
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  async function start(request) {
    const { status, body } = await call("POST", "/api/runs", request);
    if (status !== 202) throw new Error(`${status}: ${body.error}`);
    return body.id;
  }

  /** Follows a run to its end. */
  async function watch(id, { query = "", headers = {} } = {}) {
    const events = [];
    for await (const event of eventsOf(await fetch(`${url}/api/runs/${id}/events${query}`, { headers })))
      events.push(event);
    const entries = events.filter(({ event }) => !event).map(({ data }) => data);
    return { id, events, entries, summary: events.find(({ event }) => event === "end")?.data };
  }

  return {
    url,
    call,
    start,
    watch,
    get: (path, headers = {}) => call("GET", path, undefined, headers),
    post: (path, body = undefined, headers = {}) => call("POST", path, body, headers),
    debate: async (request) => watch(await start(request)),
  };
}

/** The first line that a process writes to a stream, which is left flowing. */
export async function firstLine(stream) {
  const [line] = await once(createInterface({ input: stream }), "line");
  return line;
}
