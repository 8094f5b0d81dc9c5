import { onTestFinished } from "vitest";
import { checkDocument } from "../../src/protocols/check/start/start.ts";
import { Engine } from "../../src/run/engine.ts";
import { scriptedModel } from "../../src/testing/scripted.ts";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { scratchUser } from "../support/cli.ts";

export const ARTICLE = `# Corvel gets a ferry

Date: 2024-03-15

The Corvel ferry carries 400 passengers. Who could ask for more?
The harbour was dredged in 2019.

- The terminal has a rooftop garden.
- A crossing takes 35 minutes.
`;

export const NOTES = {
  "notes/fleet.md":
    "# Fleet register\n\nDate: 2024-02-01\n\nThe Corvel ferry carries 250 passengers. It was built in Brenna.\n",
  "notes/port.md": "# Port history\n\nRecords show that the harbour was dredged in 2019, after years of silting.\n",
};

/** Two timetables that disagree on the article's last claim. */
export const TIMETABLES = {
  "notes/summer.md": "# Summer timetable\n\nIn calm water a crossing takes 35 minutes, pier to pier.\n",
  "notes/old.md": "# Old timetable\n\nBy the paddle steamer a crossing takes 50 minutes, weather allowing.\n",
};

export const sideOf = (text) => (text.includes("takes 35") ? "true" : text.includes("takes 50") ? "false" : null);

/** A scripted checker that keeps its requests. */
export function checker(script = {}, traits = {}, name = "checker") {
  const model = scriptedModel(name, checkerScript(script));
  const calls = [];
  const complete = async (request, signal) => {
    calls.push(request);
    return { ...(await model.complete(request, signal)), ...traits.reply };
  };
  return { ...model, ...traits, complete, calls, asked: (role) => calls.filter(({ name }) => name === role) };
}

/** An engine in a scratch home, whose working folder holds `files`. */
export async function desk(files = NOTES) {
  const user = scratchUser({ files });
  const engine = await Engine.open({ env: user.env, cwd: user.cwd });
  onTestFinished(() => engine.close());
  const check = (text, options = {}, document = {}) =>
    checkDocument(
      engine,
      { name: "article.md", text, ...document },
      { models: [checker()], ...(options.search ? {} : { sources: ["notes"] }), seed: 1, ...options },
    );
  return { ...user, engine, check };
}

export const marksOf = (report) => report.claims.map(({ status }) => status);
