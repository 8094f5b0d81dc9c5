import { expect, test, vi } from "vitest";
import { RERANKER } from "../../src/models/encoder/encoders.ts";
import { scratchUser } from "../support/cli.ts";
import { startHub } from "./local-support/hub.ts";
import { ENTAILMENT_LABELS, tinyEncoder } from "./local-support/tiny-encoder.ts";
import { tinyRepository } from "./local-support/tiny-model.ts";

vi.setConfig({ testTimeout: 300_000 });

const COMMAND = ["download", "local:a/speaker", "encoder:a/clerk"];
const OFFLINE = { env: { HF_HUB_OFFLINE: "1" } };

test("what is downloaded ahead runs offline, and until then one line says what is missing", async () => {
  const { url, requests } = await startHub({
    "a/speaker": tinyRepository(),
    "a/clerk": tinyEncoder("deberta-v2", { labels: ENTAILMENT_LABELS }),
    [RERANKER]: tinyEncoder("bert", { labels: ["score"] }),
  });
  const user = scratchUser({ env: { HF_ENDPOINT: url } });
  expect(await user.run(COMMAND, OFFLINE)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^colosseum: a\/speaker is not on this machine.*colosseum download.*\n$/),
  });
  expect(requests).toEqual([]);

  const stdout = `Ready: local:a/speaker:Q4_0\nReady: encoder:a/clerk\nReady: ${RERANKER}\n`;
  expect(await user.run(COMMAND)).toMatchObject({ code: 0, stdout, stderr: expect.stringContaining("100% of") });
  expect(await user.run(COMMAND, OFFLINE)).toEqual({ code: 0, stdout, stderr: "" });
});

test("a model that is not embedded is refused", async () => {
  expect(await scratchUser().run(["download", "openai"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not an embedded model"),
  });
});
