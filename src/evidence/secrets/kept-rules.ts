import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Found } from "./found.ts";

/**
 * These report a whole file, address or block, where only the secret is to go, so shapes.ts finds theirs. The last
 * would let a comment in the text turn masking off.
 */
const OTHER_RULES = /-(?:gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;
/** An account's number is no secret, and the others give the wrong range. named-values.ts finds those. */
const OTHER_MESSAGES = ["AWSAccountID", "AWSSecretAccessKey"];

type Context = Parameters<(typeof rules)[number]["create"]>[0];
type Source = Parameters<NonNullable<ReturnType<(typeof rules)[number]["create"]>["file"]>>[0];

let reported: Found[] = [];

// The rules are called directly: secretlint's own runner keeps a profile of every file for as long as the process lives.
const scanners = rules
  .filter(({ meta }) => !OTHER_RULES.test(meta.id))
  .map((rule) => {
    const kind = `${rule.meta.id.replace(/.*-rule-/, "")} token`;
    const context = {
      createTranslator: () => (messageId: string) => ({ messageId }),
      report({ message, range: [start, end] }: Parameters<Context["report"]>[0]) {
        if (!OTHER_MESSAGES.includes(String(message.messageId))) reported.push({ start, end, kind });
      },
    };
    return rule.create(context as unknown as Context, { enableIDScanRule: true });
  });

/** The tokens of known services, by secretlint's recommended rules. */
export function serviceTokens(content: string): Found[] {
  reported = [];
  for (const scanner of scanners) scanner.file?.({ content, filePath: "text", ext: "" } as Source);
  return reported;
}
