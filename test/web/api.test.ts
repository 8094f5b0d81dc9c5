import { afterEach, expect, test, vi } from "vitest";
import { NOTICES, noticeIn } from "../../src/report/notices.ts";
import { api, Unreachable } from "../../web/api.ts";

afterEach(() => vi.unstubAllGlobals());

function statusWhen(status, body) {
  vi.stubGlobal("fetch", async () => new Response(body, { status }));
  return api.status("1");
}

test("a proxy's error page or a cut reply is a server that is away, so that a run's page tries again", async () => {
  await expect(statusWhen(502, "<h1>Bad Gateway</h1>")).rejects.toBeInstanceOf(Unreachable);
  await expect(statusWhen(200, '{"status":"runn')).rejects.toBeInstanceOf(Unreachable);
  await expect(statusWhen(404, '{"error":"There is no run."}')).rejects.toThrow("There is no run.");
  await expect(statusWhen(413, "<h1>Too large</h1>")).rejects.toThrow("HTTP 413");
});

test("a server's notices are in the page's language, where it has one for them", () => {
  const [english, korean] = NOTICES.wikipedia;
  expect(noticeIn("ko", english)).toEqual({ text: korean, lang: "ko" });
  expect(noticeIn("en", english)).toEqual({ text: english, lang: "en" });
  expect(noticeIn("ko", "Passing over openai.")).toEqual({ text: "Passing over openai.", lang: "en" });
});
