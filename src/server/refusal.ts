import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { UsageError } from "../record/errors.ts";

export function refusal(status: ContentfulStatusCode, message: string): HTTPException {
  return new HTTPException(status, { message });
}

/** For `catch`: a wrong call gets this status in place of 400. */
export const refuseWith =
  (status: ContentfulStatusCode) =>
  (error: unknown): never => {
    throw error instanceof UsageError ? refusal(status, error.message) : error;
  };

/** Runs work while fewer than `most` are under way, and refuses it at once otherwise. */
export function atMost(most: number, what: string): <T>(work: () => Promise<T>) => Promise<T> {
  let underWay = 0;
  return async (work) => {
    if (underWay >= most) throw refusal(429, `The server has ${most} ${what} under way. Try again when one has ended.`);
    underWay++;
    try {
      return await work();
    } finally {
      underWay--;
    }
  };
}
