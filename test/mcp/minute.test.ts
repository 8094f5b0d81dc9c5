import { expect, test } from "vitest";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { PAGES, QUESTION } from "../support/debates.ts";
import { CLIENTS, connect, models } from "./support.ts";

// Takes over a minute: COLOSSEUM_LIVE_MCP=1 npx vitest run test/mcp/minute
test.runIf(process.env.COLOSSEUM_LIVE_MCP)(
  "with every default left alone, each client sees out a debate that is longer than its 60-second time-out",
  async () => {
    const server = await models({ delayMs: ({ role }) => (role === "draft" ? 65_000 : 0) });
    const user = scratchUser({ files: { "council.md": PAGES.yes[0].text } });
    const statuses = Object.keys(CLIENTS).map(async (kind) => {
      const { call } = await connect(user, [...modelFlags(server), "--sources", "council.md"], kind);
      const { id, status } = await call("debate", { question: QUESTION });
      return [status, (await call("get_debate", { id, waitSeconds: 600 })).status];
    });
    expect(await Promise.all(statuses)).toEqual(Array(3).fill(["running", "finished"]));
  },
  120_000,
);
