import { Parser } from "htmlparser2";
import { LIMITS } from "../job.ts";

/** Names have no prefixes, which a file is free to choose. The `id` that has one is also the attribute `rel`. */
export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  /** The text directly in it. */
  text: string;
}

const NOTHING: Element = { name: "", attributes: {}, children: [], text: "" };

export type Take = (element: Element, parent: Element) => boolean;

const local = (name: string) => name.slice(name.indexOf(":") + 1);

/** The root element. One that `take` takes is left out of the tree, so that a large part is never held whole. */
export function parseXml(xml: string, take?: Take): Element {
  const top: Element = { ...NOTHING, children: [] };
  const open = [top];
  const add = (element: Element) => {
    const parent = open.at(-1) ?? top;
    if (!take?.(element, parent)) parent.children.push(element);
  };
  const handler: ConstructorParameters<typeof Parser>[0] = {
    onopentag(name, given) {
      const attributes: Element["attributes"] = {};
      for (const key in given) {
        const short = local(key);
        if (short === key || !(short in attributes)) attributes[short] = given[key];
        if (key.endsWith(":id")) attributes.rel = given[key];
      }
      if (open.push({ name: local(name), attributes, children: [], text: "" }) > LIMITS.nesting) {
        throw new Error(`its elements are nested more than ${LIMITS.nesting} deep`);
      }
    },
    onclosetag() {
      const element = open.pop() ?? NOTHING;
      // The same content twice, for newer and older programs.
      if (element.name === "AlternateContent") element.children[0]?.children.forEach(add);
      else add(element);
    },
    ontext(text) {
      (open.at(-1) ?? top).text += text;
    },
  };
  new Parser(handler, { xmlMode: true }).end(xml);
  return top.children[0] ?? NOTHING;
}

/** The first element down this path of names. */
export function child(element: Element | undefined, ...path: string[]): Element | undefined {
  let found = element;
  for (const name of path) found &&= named(found.children, name);
  return found;
}

function named(elements: Element[], name: string): Element | undefined {
  for (const element of elements) if (element.name === name) return element;
  return undefined;
}

export function childValue(element: Element | undefined, ...path: string[]): string | undefined {
  return child(element, ...path)?.attributes.val;
}

/** The outermost elements with one of these names, at any depth. */
export function all(element: Element | undefined, ...names: string[]): Element[] {
  return element?.children.flatMap((each) => (names.includes(each.name) ? each : all(each, ...names))) ?? [];
}

export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true";
}

/** A switch such as `<b/>`, which is on unless it says otherwise. */
export function isOn(element: Element | undefined): boolean {
  return element !== undefined && !/^(?:0|false|off)$/.test(element.attributes.val ?? "");
}
