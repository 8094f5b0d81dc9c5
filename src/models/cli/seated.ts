import { stripVTControlCharacters } from "node:util";
import { redactor } from "../../common/secrets.ts";
import { messageOf } from "../../record/errors.ts";
import { type Model, ModelError, type ModelReply, type ModelRequest, type ModelSettings } from "../model.ts";
import { estimatePromptTokens, estimateTokens } from "../tokens.ts";
import type { Answer, Call, Seat } from "./agent.ts";
import { MAX_OUTPUT_BYTES, type Output, runSealed } from "./sealed.ts";
import { quoteCause, secretsIn } from "./secrets.ts";

const DEFAULT_TIMEOUT_MS = 180_000;
/** Even with every character escaped, this stays below the 8 MiB at which gemini cuts its input short. */
const MAX_PROMPT_BYTES = 3 * 2 ** 20;
/** Options that a CLI accepts but the model behind it may refuse, by the words of such a refusal. */
const REFUSALS = { schema: /schema|response.?format|grammar/i, temperature: /temperature/i };
const OPTIONS = ["schema", "temperature"] as const;
/** A password such as "postgres". In a reply it is just that word, and blanking it would garble the answer. */
const PLAIN_WORD = /^[a-z]{1,15}$/i;

/** Makes a model of a seat: one sealed run of the program for each call. */
export function seatedModel(id: string, program: string, seat: Seat, settings: ModelSettings): Model {
  const timeoutMs = settings.callTimeoutMs ?? DEFAULT_TIMEOUT_MS;
  const secrets = secretsIn(settings.env, seat.storedKeys ?? {});
  const withoutKeys = redactor(secrets.filter((secret) => !PLAIN_WORD.test(secret)));
  const takes = { ...seat.takes };

  function failure(what: string, cause: string, cure: string, kind?: ModelError["kind"]): ModelError {
    const quoted = quoteCause(cause, secrets);
    return new ModelError(`${id} ${what}${quoted && `: ${quoted}`}. ${cure}.`, kind);
  }

  async function run(call: Call, signal: AbortSignal): Promise<Output> {
    const output = await runSealed(program, (folder) => seat.invoke(call, folder), settings, {
      timeoutMs,
      signal,
    }).catch((error: unknown) => {
      signal.throwIfAborted();
      throw failure("could not be started", messageOf(error), "Check that it runs in a terminal");
    });
    if (output.exceeded === "time") {
      const cure = "A CLI can hang like this when its quota is spent or its login has expired: try it in a terminal";
      const cause = seat.read(output).fault ?? lastWords(output.stderr);
      throw failure(`was stopped after ${timeoutMs / 1000} s without an answer`, cause, cure, "silence");
    }
    if (output.exceeded)
      throw failure(`printed more than ${mebibytes(MAX_OUTPUT_BYTES)}`, "", "Use another model", "request");
    return output;
  }

  async function complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const call = callFor(request, takes);
    if (Buffer.byteLength(call.system + call.prompt) > MAX_PROMPT_BYTES) {
      throw failure(`takes no prompt over ${mebibytes(MAX_PROMPT_BYTES)}`, "", "Give it less material", "request");
    }
    const output = await run(call, signal);
    const answer = seat.read(output);
    if (answer.usedTool) {
      throw failure(
        "used a tool although all were turned off, so its reply is refused",
        "",
        "Use another model",
        "request",
      );
    }
    if (output.exitCode === 0 && answer.text?.trim()) return replyOf(withoutKeys(answer.text.trim()), answer, call);

    const cause = answer.fault ?? (lastWords(output.stderr) || output.stdout);
    const refused = OPTIONS.find((option) => call[option] !== null && REFUSALS[option].test(cause));
    if (refused) {
      takes[refused] = false;
      return complete(request, signal);
    }
    const what = output.exitCode === 0 ? "gave no reply" : `failed (exit ${output.exitCode ?? "by signal"})`;
    throw failure(what, cause, "Check that it answers in a terminal, or use another model");
  }

  function replyOf(text: string, { tokens, costUsd, cutOff }: Answer, call: Call): ModelReply {
    return {
      text,
      inputTokens: tokens?.inputTokens || estimatePromptTokens(call),
      outputTokens: tokens?.outputTokens || estimateTokens(text),
      // Under a subscription, the dollars that a CLI reports are not billed.
      costUsd: seat.spendsKey ? (costUsd ?? null) : null,
      temperature: call.temperature,
      cutOff: cutOff ?? false,
    };
  }

  return {
    id,
    destination: seat.destination,
    billing: seat.spendsKey ? "unpriced" : "subscription",
    local: false,
    contextTokens: seat.contextTokens,
    worstCostUsd: () => null,
    complete,
  };
}

function callFor(request: ModelRequest, takes: Seat["takes"]): Call {
  return {
    system: `${request.system}\n\nReply with one JSON object, and nothing else, that fits this JSON Schema:\n${JSON.stringify(request.schema)}`,
    // Input that starts with `/` or `!` would be run as a command.
    prompt: `Request:\n\n${request.prompt}`,
    schema: takes.schema ? request.schema : null,
    temperature: takes.temperature ? request.temperature : null,
  };
}

/** The cause comes after a program's warnings: from its last error line if it marks one, else its last few lines. */
function lastWords(stderr: string): string {
  const lines = stripVTControlCharacters(stderr)
    .split("\n")
    .filter((line) => line.trim() && !/^\s+at /.test(line));
  const error = lines.findLastIndex((line) => /^\w*error\b/i.test(line));
  return lines.slice(error >= 0 ? error : -3).join(" ");
}

function mebibytes(bytes: number): string {
  return `${bytes / 2 ** 20} MiB`;
}
