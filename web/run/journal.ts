import { useEffect, useMemo, useState } from "preact/hooks";
import type { Entry } from "../../src/record/events.ts";
import { apply } from "../../src/record/fold.ts";
import { initialState, type State } from "../../src/record/state.ts";
import { api, apiPath, type Summary, Unreachable } from "../api.ts";

const RETRY_MS = 2000;

/** Follows one run's events. It keeps asking until there is a verdict, since any process may resume the run. */
class Journal {
  readonly entries: Entry[] = [];
  state: State | null = null;
  /** Null until there is something to show: a run that is over is not drawn piece by piece. */
  status: Summary["status"] | null = null;
  isOffline = false;
  error: unknown;
  readonly #id: string;
  readonly #onChange: () => void;
  #source: EventSource | undefined;
  #retry: number | undefined;
  #frame = 0;

  constructor(id: string, onChange: () => void) {
    this.#id = id;
    this.#onChange = onChange;
  }

  async connect(): Promise<void> {
    try {
      const status = await api.status(this.#id);
      if (status === "running" || status === "queued") this.status = status;
      this.isOffline = false;
      this.#listen();
    } catch (error) {
      if (error instanceof Unreachable) this.#lost();
      else this.error = error;
    }
    this.#changed();
  }

  close(): void {
    this.#source?.close();
    clearTimeout(this.#retry);
  }

  #listen(): void {
    this.close();
    const source = new EventSource(`${apiPath(this.#id)}/events?after=${this.entries.at(-1)?.seq ?? 0}`);
    this.#source = source;
    source.onmessage = ({ data }) => this.#take(JSON.parse(data));
    source.onerror = () => this.#lost();
    source.addEventListener("end", ({ data }) => {
      this.status = (JSON.parse(data) as Summary).status;
      if (this.status === "finished") this.close();
      else this.#connectLater();
      this.#changed();
    });
  }

  #take(entry: Entry): void {
    this.entries.push(entry);
    if (this.status && entry.event.type === "resumed") this.status = "running";
    try {
      if (this.state) apply(this.state, entry);
      else this.state = initialState(entry);
    } catch (error) {
      this.error = error;
      this.close();
    }
    this.#changed();
  }

  #lost(): void {
    this.isOffline = true;
    this.#connectLater();
    this.#changed();
  }

  #connectLater(): void {
    this.close();
    this.#retry = window.setTimeout(() => this.connect(), RETRY_MS);
  }

  /** Events come in bursts, and one drawing serves a whole frame's worth. */
  #changed(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#onChange();
    });
  }
}

export function useJournal(id: string): Journal {
  const [, setDrawings] = useState(0);
  const journal = useMemo(() => new Journal(id, () => setDrawings((count) => count + 1)), [id]);
  useEffect(() => {
    journal.connect();
    return () => journal.close();
  }, [journal]);
  return journal;
}
