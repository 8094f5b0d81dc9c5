import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { estimateTokens } from "../../src/models/tokens.ts";
import { scriptedReply } from "../../src/testing/scripted.ts";

/**
 * Scripted models behind an OpenAI-compatible server on loopback. `scripts` maps a model's name to its script.
 * `intercept(call, response)` may answer a call itself, and then returns true.
 */
export async function modelServer(scripts, { delayMs = () => 0, intercept = async () => false } = {}) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const send = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (request.method === "GET")
      return send(200, { data: Object.keys(scripts).map((id) => ({ id, owned_by: "scripted" })) });
    try {
      const body = JSON.parse(await text(request));
      const call = {
        model: body.model,
        role: body.response_format?.json_schema?.name,
        system: body.messages[0].content,
        prompt: body.messages.at(-1).content,
        data: body.task,
        body,
        headers: request.headers,
        // One more than the deepest call that had been answered when this one arrived.
        step: 1 + Math.max(0, ...calls.filter(({ answered }) => answered).map(({ step }) => step)),
        answered: false,
      };
      calls.push(call);
      if (await intercept(call, response)) return;
      await sleep(delayMs(call));
      const content = await scriptedReply(scripts[call.model], {
        name: call.role,
        prompt: call.prompt,
        data: call.data,
        schema: body.response_format?.json_schema?.schema,
      });
      call.answered = true;
      const usage = {
        prompt_tokens: estimateTokens(call.system + call.prompt),
        completion_tokens: estimateTokens(content),
      };
      send(200, { choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }], usage });
    } catch (error) {
      send(400, { error: { message: error.message } });
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", 4096, listening));
  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    models: Object.keys(scripts).map((name) => `compat:${name}`),
    calls,
    close() {
      server.closeAllConnections();
      return new Promise((closed) => server.close(closed));
    },
  };
}
