// Stands in for Colosseum in the tests that end it mid-call. Its argument is the settings, as JSON.
import { openCli } from "../../../src/models/cli/cli.ts";

const model = await openCli("mine", JSON.parse(process.argv[2] ?? ""));
process.on("SIGUSR2", () => process.exit(1));
const request = { name: "draft", system: "", prompt: "", schema: {}, temperature: 0, maxOutputTokens: 1, seed: 1 };
await model.complete(request, new AbortController().signal);
