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

interface Loan {
  usd: number;
}

/** A total that is lent out in shares, so that runs in any process cannot together spend more. */
export class SharedBudget {
  readonly totalUsd: number;
  readonly #borrowers: number;
  readonly #waiting: { need(): Need; priority: number; grant(loan: Loan | null): void }[] = [];
  readonly #loans = new Set<Loan>();
  #spentUsd = 0;

  constructor(totalUsd: number, borrowers: number) {
    this.totalUsd = totalUsd;
    this.#borrowers = borrowers;
  }

  get #freeUsd(): number {
    return [...this.#loans].reduce((free, { usd }) => free - usd, this.totalUsd - this.#spentUsd);
  }

  /** On the next turn, by when a row that has just returned its share has asked for its next one, and goes first. */
  #serveSoon(): void {
    setImmediate(() => {
      for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
        const { enough, least, most } = next.need();
        if (this.#loans.size > 0 && this.#freeUsd < enough) return;
        const evenShare = (this.totalUsd - this.#spentUsd) / this.#borrowers;
        const loan = { usd: Math.min(this.#freeUsd, Math.max(enough, Math.min(most, evenShare))) };
        if (loan.usd >= least) this.#loans.add(loan);
        this.#waiting.shift();
        next.grant(loan.usd >= least ? loan : null);
      }
    });
  }

  /**
   * Runs `work` with a share, by priority and then in order, and takes back what it did not `spend`. Null when too little
   * is left. `need` is asked late, since it is learnt from the runs before. Work that needs nothing gets the total.
   */
  async lend<T>(need: () => Need, work: (usd: number, spend: (usd: number) => void) => Promise<T>): Promise<T | null> {
    const spend = (usd: number) => {
      this.#spentUsd += usd;
    };
    if (need().enough === 0) return work(this.totalUsd, spend);
    const { priority } = need();
    const loan = await new Promise<Loan | null>((grant) => {
      const place = this.#waiting.findLastIndex((other) => other.priority >= priority) + 1;
      this.#waiting.splice(place, 0, { need, priority, grant });
      this.#serveSoon();
    });
    if (!loan) return null;
    try {
      return await work(loan.usd, spend);
    } finally {
      this.#loans.delete(loan);
      this.#serveSoon();
    }
  }
}
