/** The caller asked for something wrong. The message is one line: the cause, then the cure. */
export class UsageError extends Error {
  override name = "UsageError";
}

/** A run could not reach a verdict. The message is one line: the cause, then the cure. */
export class RunError extends Error {
  override name = "RunError";
}

/** The models that a job needs are away, so the run stops without a verdict, to be resumed. */
export class Outage extends RunError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A run was stopped before its verdict. Its finished steps are stored, so it can be resumed. */
export class Interrupted extends Error {
  override name = "AbortError";
}
