import { estimateTokens } from "../models/tokens.ts";
import { PROFILES } from "../protocols/registry.ts";
import { charge, DEBATE_SHARE } from "../run/budget.ts";
import { DEFAULT_MAX_COST_USD, type Plan } from "../run/plan.ts";
import type { Need } from "./shared-budget.ts";

const LARGE_CALL = { inputTokens: 2500, outputTokens: 400 };

/** What one run of a plan needs: from the models' prices at first, then from the runs that have ended. */
export class Forecast {
  /** The worst case of a large call, which a run must be able to hold back before it makes one. */
  readonly callUsd: number;
  readonly #longest: number;
  #enough: number;
  #tooLittle = 0;
  #runs = 0;
  #chargedUsd = 0;

  constructor({ setup, backends }: Plan) {
    const material = setup.material.reduce((sum, { text }) => sum + estimateTokens(text), 0);
    const call = { ...LARGE_CALL, inputTokens: LARGE_CALL.inputTokens + material };
    const prices = [...backends.models.values()].map((model) => charge(model.billing, call, model.worstCostUsd(call)));
    const seats = Math.max(3, setup.models.length);
    const calls = PROFILES[setup.protocol].calls(seats, setup.maxRounds);
    this.callUsd = Math.max(...prices);
    this.#longest = (calls * this.callUsd) / DEBATE_SHARE;
    // Nobody waits for more than a question that is asked alone would get.
    this.#enough = Math.min(this.#longest, Math.max(DEFAULT_MAX_COST_USD, 4 * this.callUsd));
  }

  get need(): Omit<Need, "priority"> {
    const usual = this.#runs > 0 ? this.#chargedUsd / this.#runs / DEBATE_SHARE : 0;
    const least = Math.max(usual + this.callUsd, this.#tooLittle);
    return { least, enough: Math.max(this.#enough, least), most: 2 * this.#longest };
  }

  finished(chargedUsd: number): void {
    this.#runs++;
    this.#chargedUsd += chargedUsd;
  }

  /** A run met this limit before its end. */
  starved(limitUsd: number): void {
    this.#enough = Math.max(this.#enough, 2 * limitUsd);
    this.#tooLittle = Math.max(this.#tooLittle, 1.5 * limitUsd);
  }
}
