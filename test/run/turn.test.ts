import { expect, test } from "vitest";
import { ownTurn } from "../../src/run/turn.ts";

test("runs that wake together each finish their work before the next begins, in the order they came", async () => {
  const order = [];
  const work = async (name) => {
    await ownTurn();
    order.push(`${name} begins`);
    await Promise.resolve();
    order.push(`${name} ends`);
  };
  await Promise.all([work("a"), work("b")]);
  expect(order).toEqual(["a begins", "a ends", "b begins", "b ends"]);
});

test("after long work, what it left for the event loop goes before the next run", async () => {
  const order = [];
  const slow = ownTurn().then(() => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
    setImmediate(() => order.push("commit"));
  });
  await Promise.all([slow, ownTurn().then(() => order.push("next run"))]);
  expect(order).toEqual(["commit", "next run"]);
});
