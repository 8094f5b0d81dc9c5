import { expect, test } from "vitest";
import { BLANK, destinationsOf, queriesOf, toRequest } from "../../web/ask/draft.ts";

const OFFER = {
  models: [
    { id: "a", default: true },
    { id: "b", default: false },
  ],
  search: [
    { name: "brave", label: "Brave", default: true },
    { name: "wikipedia", label: "Wikipedia", default: false },
  ],
  sources: [],
};
const EARLIER = {
  id: "1",
  protocol: "colosseum",
  models: ["b"],
  sources: [],
  attachments: [],
  material: [],
  recipients: { queries: ["Brave"] },
};
const reference = { name: "notes", text: "x", role: "trusted" };

const told = ({ draft = {}, uploads = [], offer = OFFER, earlier = undefined }) =>
  queriesOf(toRequest({ ...BLANK, ...draft }, uploads, offer, earlier), offer, earlier);

test("a draft names only what the server still offers, and a search only when it was chosen", () => {
  expect(toRequest(BLANK, [reference], OFFER)).not.toHaveProperty("search");
  const stale = toRequest({ ...BLANK, search: "exa", models: ["gone", "b"] }, [], OFFER);
  expect(stale).not.toHaveProperty("search");
  expect(stale.models).toEqual(["b"]);
});

test("the text goes to the chosen models, and to the server's judge and clerk", () => {
  const models = OFFER.models.map((model) => ({ ...model, destination: `host of ${model.id}` }));
  const offer = { ...OFFER, models, judge: { destination: "Anthropic" }, clerk: { destination: "OpenAI" } };
  const request = toRequest(BLANK, [], offer);
  expect(destinationsOf(request, offer)).toEqual(["host of a", "Anthropic", "OpenAI"]);
  expect(destinationsOf(request, { ...offer, judge: null, clerk: null })).toEqual(["host of a"]);
});

test("a check takes references, and leaves material out", () => {
  const request = toRequest({ ...BLANK, protocol: "check" }, [reference, { name: "diff", role: "material" }], OFFER);
  expect(request).toMatchObject({ attachments: [{ name: "notes" }], material: [] });
  expect(queriesOf(request, OFFER)).toEqual({ services: [], why: "home" });
});

test("a panel takes every document as material, and searches nothing", () => {
  const request = toRequest({ ...BLANK, protocol: "panel", search: "brave" }, [reference], OFFER);
  expect(request).toMatchObject({ attachments: [], material: [{ name: "notes", text: "x" }] });
  expect(request).not.toHaveProperty("search");
  expect(queriesOf(request, OFFER)).toEqual({ services: [] });
});

test("a follow-up keeps the earlier models if they are on offer", () => {
  expect(toRequest(BLANK, [], OFFER, EARLIER)).toMatchObject({ follow: "1", models: ["b"] });
  expect(toRequest(BLANK, [], OFFER, { ...EARLIER, models: ["b", "gone"] }).models).toEqual(["a"]);
});

test("a follow-up counts the documents that it inherits", () => {
  const earlier = { ...EARLIER, attachments: ["notes"] };
  expect(told({ earlier })).toEqual({ services: [], why: "home", ifImported: ["Brave"] });
  expect(told({ earlier, draft: { search: "wikipedia" } })).toEqual({ services: ["Wikipedia"], why: "exposed" });
  expect(told({ earlier: { ...EARLIER, material: [reference] } })).toEqual({ services: ["Brave"], why: "guarded" });
});

test("a server's own references go with its search, but a visitor's do not", () => {
  const offer = { ...OFFER, sources: ["docs"] };
  expect(told({ offer })).toEqual({ services: ["Brave"], why: "exposed" });
  expect(told({ offer, uploads: [reference] })).toEqual({ services: [], why: "home" });
});
