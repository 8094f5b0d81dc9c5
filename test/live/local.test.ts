import { expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { openLocal } from "../../src/models/local/local.ts";

const { COLOSSEUM_LIVE_LOCAL: name, COLOSSEUM_HOME: home } = process.env;

const notes =
  "The Orvale footbridge opened in 1931. It is painted green, and it is made of iron. " +
  "It crosses the river Tenn between the market and the old mill, and it was last repaired in 1988.";

it.skipIf(!name)("answers parallel questions from a shared text", { timeout: 1_800_000 }, async () => {
  if (!name || !home) throw new Error("Set COLOSSEUM_HOME to the folder that should keep the model.");
  const settings = { env: process.env, baseUrls: {}, commands: {}, home, notify: console.error, progress() {} };
  const model = await openLocal(name, settings);
  onTestFinished(() => model.close?.());
  const questions = {
    "In which year did the bridge open?": /1931/,
    "What colour is the bridge?": /green/i,
    "Which river does the bridge cross?": /Tenn/,
    "In which year was the bridge last repaired?": /1988/,
  };
  const answer = z.object({ answer: z.string().min(1).max(120) });
  await Promise.all(
    Object.entries(questions).map(async ([question, expected]) => {
      const { text } = await model.complete(
        {
          name: "answer",
          system: 'Answer from the notes, as JSON: {"answer": "a few words"}.',
          prompt: `Notes: ${notes}\n\nQuestion: ${question}`,
          schema: z.toJSONSchema(answer),
          temperature: 0,
          maxOutputTokens: 80,
          seed: 1,
        },
        new AbortController().signal,
      );
      expect(answer.parse(JSON.parse(text)).answer).toMatch(expected);
    }),
  );
});
