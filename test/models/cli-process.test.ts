import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openCli } from "../../src/models/cli/cli.ts";
import { ModelError } from "../../src/models/model.ts";
import { UsageError } from "../../src/record/errors.ts";
import { fakeCli } from "./cli-support/fake-cli.ts";
import { type Machine, NEVER, REQUEST, scratchMachine } from "./cli-support/scratch.ts";

const PATIENCE = { timeout: 30_000 };
const GRANDCHILD = `
  const child = require("node:child_process").spawn(process.execPath,
    ["-e", "process.on('SIGTERM', () => {}); setTimeout(() => {}, 100000)"], { stdio: "inherit" });
  fs.writeFileSync(process.env.HOME + "/pids", process.pid + " " + child.pid);`;

function command(script: string, env: Record<string, string> = {}) {
  const machine = scratchMachine(env);
  machine.settings.commands = { mine: ["mine", "--flag", "$HOME; two words"] };
  const runs = fakeCli(machine, "mine", script);
  const ask = async (prompt = REQUEST.prompt, signal = NEVER) =>
    (await openCli("mine", machine.settings)).complete({ ...REQUEST, prompt }, signal);
  return { ...machine, runs, ask };
}

function started({ home }: Machine): Promise<string[]> {
  return vi.waitFor(() => {
    const pids = readFileSync(join(home, "pids"), "utf8").split(" ");
    expect(pids).toHaveLength(2);
    return pids;
  }, PATIENCE);
}

/** A zombie is dead: a container may have no process that reaps orphans. */
function isAlive(pid: string): boolean {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout.toString().trim());
}

async function expectNothingLeft(machine: Machine): Promise<void> {
  const pids = await started(machine);
  await vi.waitFor(() => {
    expect(pids.filter(isAlive)).toEqual([]);
    expect(readdirSync(join(machine.settings.home, "cli"))).toEqual([]);
  }, PATIENCE);
}

describe("a call", () => {
  test("sends a huge prompt on standard input, with its arguments as written and an empty working folder", async () => {
    const { ask, runs } = command('console.log("done")');
    const prompt = "근거 ".repeat(300_000);
    const reply = await ask(prompt);
    expect(reply).toMatchObject({ text: "done", costUsd: null, temperature: null, cutOff: false });
    expect(reply.inputTokens).toBeGreaterThan(300_000);
    expect(runs()).toMatchObject([{ args: ["--flag", "$HOME; two words"], entries: [] }]);
    for (const part of [prompt, REQUEST.system, JSON.stringify(REQUEST.schema)]) {
      expect(runs()[0]?.input.includes(part)).toBe(true);
    }
  });

  test("is refused unrun when the prompt is past the limit or the signal has fired", async () => {
    const { ask, runs } = command("");
    await expect(ask("x".repeat(4 * 2 ** 20))).rejects.toThrow(/no prompt over 3 MiB/);
    await expect(ask("x", AbortSignal.abort("stop"))).rejects.toBe("stop");
    expect(runs()).toEqual([]);
  });

  test("fails cleanly when the program reads none of its input, or cannot start", async () => {
    const { ask, write } = command("");
    write("bin/mine", "#!/bin/sh\necho 'Error: quota spent' >&2; exit 3");
    await expect(ask("x".repeat(2 ** 20))).rejects.toThrow(/failed \(exit 3\): Error: quota spent\./);
    write("bin/mine", "#!/no/such/interpreter\n");
    await expect(ask()).rejects.toThrow(/could not be started/);
  });

  test("fails on no output and on endless output", async () => {
    await expect(command("").ask()).rejects.toThrow(/gave no reply/);
    const flood = 'const more = () => process.stdout.write("x".repeat(2 ** 20), more); more();';
    await expect(command(flood).ask()).rejects.toThrow(/printed more than 32 MiB/);
  });

  test("keeps the cause of a failure on one line, without keys or terminal codes", async () => {
    const said =
      "A warning\n\u001b[31mError:\u001b[0m bad hunter2hunter2 and\nsk-unseen0123456789 via http://me:pw@proxy/";
    const { ask } = command(`console.error(${JSON.stringify(said)}); process.exit(1)`, { A_KEY: "hunter2hunter2" });
    const error = await ask().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ModelError);
    expect(error.message).toMatch(
      /^cli:mine failed \(exit 1\): Error: bad \[key\] and \[key\] via http:\/\/\[key\]@proxy\/\. Check/,
    );
  });

  test("keeps keys out of the reply", async () => {
    const { ask } = command('console.log("it is hunter2hunter2")', { A_KEY: "hunter2hunter2" });
    expect((await ask()).text).toBe("it is [key]");
  });

  test("leaves a word in the reply, though some password on the machine is that word", async () => {
    const { ask } = command('console.log("use postgres")', { POSTGRES_PASSWORD: "postgres" });
    expect((await ask()).text).toBe("use postgres");
  });

  test("finds no program through a relative PATH entry or a relative path", async () => {
    const { settings, bin } = command("");
    const near = relative(process.cwd(), bin);
    await expect(openCli("mine", { ...settings, env: { PATH: near } })).rejects.toThrow(UsageError);
    await expect(openCli("x", { ...settings, commands: { x: [join(near, "mine")] } })).rejects.toThrow(/not on PATH/);
    await expect(openCli("x", { ...settings, commands: { x: [join(bin, "mine")] } })).resolves.toBeDefined();
  });
});

describe("the whole process group ends", () => {
  test("at the time limit", async () => {
    const machine = command(GRANDCHILD);
    machine.settings.callTimeoutMs = 4000;
    await expect(machine.ask()).rejects.toThrow(/stopped after 4 s without an answer\. .*quota is spent/);
    await expectNothingLeft(machine);
  });

  test("on abort, which rejects with the signal's reason", async () => {
    const machine = command(GRANDCHILD);
    const controller = new AbortController();
    const outcome = machine.ask("x", controller.signal).catch((reason) => reason);
    expect((await started(machine)).every(isAlive)).toBe(true);
    controller.abort("enough");
    expect(await outcome).toBe("enough");
    await expectNothingLeft(machine);
  });

  test("when the program answers and leaves a child behind", async () => {
    const machine = command(`${GRANDCHILD} child.unref(); console.log("done");`);
    expect((await machine.ask()).text).toBe("done");
    await expectNothingLeft(machine);
  });

  test.each(["SIGINT", "SIGKILL", "SIGUSR2"] as const)("when Colosseum itself ends on %s", async (signal) => {
    const machine = command(GRANDCHILD);
    const script = fileURLToPath(new URL("./cli-support/seat-and-wait.ts", import.meta.url));
    const args = ["--import", "tsx", script, JSON.stringify(machine.settings)];
    const parent = spawn(process.execPath, args, { env: machine.settings.env, stdio: "ignore" });
    onTestFinished(() => void parent.kill("SIGKILL"));
    expect((await started(machine)).every(isAlive)).toBe(true);
    parent.kill(signal);
    await expectNothingLeft(machine);
  });
});
