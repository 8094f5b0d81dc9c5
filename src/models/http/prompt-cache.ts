import type { ModelRequest } from "../model.ts";

const REMEMBERED = 256;

interface Prefix {
  /** A provider keeps a separate cache for each of these. */
  context: string;
  text: string;
  isWritten: boolean;
}

/** Chooses which parts of a model's prompts to mark for its cache, where a write costs more than plain input. */
export class PromptCache {
  #prefixes: Prefix[] = [];

  /** Calls `send` with the places to mark: the longest prefix that is cached already, and the end of the shared part. */
  async use<T>(request: ModelRequest, send: (marks: number[]) => Promise<T>): Promise<T> {
    const { prompt, shared = 0 } = request;
    // Providers refuse a part that is blank.
    const text = prompt.slice(0, shared).trimEnd();
    if (!text || !prompt.slice(shared).trim()) return send([]);
    const context = JSON.stringify([request.system, request.schema, request.effort]);
    const known = this.#prefixes.filter((prefix) => prefix.context === context && text.startsWith(prefix.text));
    const cached = Math.max(0, ...known.map((prefix) => (prefix.isWritten ? prefix.text.length : 0)));
    const marks = cached > 0 ? [cached] : [];
    // Calls that run side by side cannot read each other's writes, so only the first pays for one.
    if (known.some((prefix) => prefix.text.length === text.length)) return send(marks);

    const prefix = { context, text, isWritten: false };
    this.#prefixes = [...this.#prefixes.slice(1 - REMEMBERED), prefix];
    try {
      const result = await send([...marks, text.length]);
      prefix.isWritten = true;
      return result;
    } catch (error) {
      this.#prefixes = this.#prefixes.filter((other) => other !== prefix);
      throw error;
    }
  }
}
