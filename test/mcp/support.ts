import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { MAIN } from "../support/cli.ts";
import { seat } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";

const INFO = { name: "test", version: "1.0.0" };

function version2(options) {
  const client = new ClientV2(INFO, options);
  return { client, Transport: StdioV2, callTool: (params, options) => client.callTool(params, options) };
}

export const CLIENTS = {
  v1() {
    const client = new ClientV1(INFO);
    return { client, Transport: StdioV1, callTool: (params, options) => client.callTool(params, undefined, options) };
  },
  v2: () => version2(),
  "v2 without a handshake": () => version2({ versionNegotiation: { mode: { pin: "2026-07-28" } } }),
};

export async function models(options = {}, scripts = { alpha: seat("yes"), beta: seat("yes"), gamma: seat("yes") }) {
  const server = await modelServer(scripts, options);
  onTestFinished(() => server.close());
  return server;
}

/** An official client on the built command. `errors` gathers whatever it could not take as the protocol. */
export async function connect(user, flags, kind = "v2") {
  const { client, Transport, callTool } = CLIENTS[kind]();
  const { env, cwd } = user;
  const transport = new Transport({
    command: process.execPath,
    args: [MAIN, "mcp", ...flags],
    env,
    cwd,
    stderr: "pipe",
  });
  const heard = { errors: [], stderr: "" };
  transport.stderr.on("data", (chunk) => {
    heard.stderr += chunk;
  });
  client.onerror = (error) => heard.errors.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());
  // From now on the client checks each result against its tool's schema.
  const { tools } = await client.listTools();

  async function call(name, args, options = {}) {
    const { structuredContent, isError, content } = await callTool({ name, arguments: args }, options);
    return { ...structuredContent, isError, text: content[0].text };
  }
  return { client, transport, tools, heard, call };
}
