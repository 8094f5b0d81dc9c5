import { cpus } from "node:os";
import { expect, it, onTestFinished, vi } from "vitest";
import { watchFreeCores } from "../../src/models/local/threads.ts";

vi.mock("node:os", () => ({ cpus: vi.fn() }));

it("gives up the cores that other programs use, keeps one, and takes them back", () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const times = { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 };
  vi.mocked(cpus).mockReturnValue(Array(4).fill({ model: "", speed: 0, times }));
  let ownMs = 0;
  vi.spyOn(process, "cpuUsage").mockImplementation(() => ({ user: ownMs * 1000, system: 0 }));
  const reported: number[] = [];
  onTestFinished(watchFreeCores(4, (cores) => reported.push(cores)));
  for (const [own, others] of [
    [4, 0],
    [3, 1],
    [0, 4],
    [1, 0],
  ] as const) {
    ownMs += own * 500;
    times.user += (own * 500) / 4;
    times.nice += (others * 500) / 4;
    vi.advanceTimersByTime(500);
  }
  expect(reported).toEqual([4, 3, 1, 4]);
});
