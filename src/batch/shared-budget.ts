import { EventEmitter, once } from "node:events";
import PQueue from "p-queue";

export interface Need {
  /** What is enough for nearly any run. While others hold money, this much is waited for. */
  enough: number;
  /** With less than this, it is not worth starting. */
  least: number;
  /** More than this is of no use. */
  most: number;
  /** A row that has begun goes before one that has not: the higher, the sooner. */
  priority: number;
}

/** A total that is lent out in shares, so that runs in any process cannot together spend more. */
export class SharedBudget {
  readonly totalUsd: number;
  readonly #borrowers: number;
  readonly #turns = new PQueue({ concurrency: 1 });
  readonly #events = new EventEmitter();
  readonly #loans = new Set<{ usd: number }>();
  #spentUsd = 0;

  constructor(totalUsd: number, borrowers: number) {
    this.totalUsd = totalUsd;
    this.#borrowers = borrowers;
  }

  get #freeUsd(): number {
    return [...this.#loans].reduce((free, { usd }) => free - usd, this.totalUsd - this.#spentUsd);
  }

  /**
   * Runs `work` with a share, first come first served, and takes back what it did not `spend`. Null when too little
   * is left. `need` is asked late, since it is learnt from the runs before. Work that needs nothing gets the total.
   */
  async lend<T>(need: () => Need, work: (usd: number, spend: (usd: number) => void) => Promise<T>): Promise<T | null> {
    const spend = (usd: number) => {
      this.#spentUsd += usd;
    };
    if (need().enough === 0) return work(this.totalUsd, spend);
    const loan = await this.#turns.add(
      async () => {
        while (this.#loans.size > 0 && this.#freeUsd < need().enough) await once(this.#events, "returned");
        const evenShare = (this.totalUsd - this.#spentUsd) / this.#borrowers;
        const lent = { usd: Math.min(this.#freeUsd, Math.max(need().enough, Math.min(need().most, evenShare))) };
        if (lent.usd < need().least) return null;
        this.#loans.add(lent);
        return lent;
      },
      { priority: need().priority },
    );
    if (!loan) return null;
    try {
      return await work(loan.usd, spend);
    } finally {
      this.#loans.delete(loan);
      this.#events.emit("returned");
    }
  }
}
