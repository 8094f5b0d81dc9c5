import { numeral } from "../numerals.ts";
import { all, child, childValue, type Element, isOn, isTrue } from "./xml.ts";

const LEVELS = 9;
/** Styles and lists may name each other in a circle. */
const MOST_STEPS = 20;

/** A document's styles, each of which inherits from another. */
export class Styles {
  readonly #styles: Map<string | undefined, Element>;
  readonly #chains = new Map<string | undefined, Element[]>();
  readonly defaultParagraph: string | undefined;

  constructor(root: Element) {
    const styles = all(root, "style");
    this.#styles = new Map(styles.map((style) => [style.attributes.styleId, style]));
    const usual = styles.find(({ attributes }) => attributes.type === "paragraph" && isTrue(attributes.default));
    this.defaultParagraph = usual?.attributes.styleId;
  }

  /** A style, then those that it is based on. */
  chain(id: string | undefined): Element[] {
    const known = this.#chains.get(id);
    if (known) return known;
    const chain: Element[] = [];
    for (let style = id && this.#styles.get(id); style && chain.length < MOST_STEPS; ) {
      chain.push(style);
      style = this.#styles.get(childValue(style, "basedOn") ?? "");
    }
    this.#chains.set(id, chain);
    return chain;
  }

  /** 0 for body text. A style's id depends on Word's language; its name does not. */
  headingLevel(id: string | undefined): number {
    const names = [...this.chain(id).map((style) => childValue(style, "name")), id];
    const match = names.map((name) => /^(?:title|heading ?(\d))$/i.exec(name ?? "")).find(Boolean);
    return match ? Number(match[1] ?? 1) : 0;
  }
}

/** The first of these holders of formatting to have a property. */
export function inherited(holders: Element[], ...path: string[]): Element | undefined {
  for (const holder of holders) {
    const property = child(holder, ...path);
    if (property) return property;
  }
  return undefined;
}

/** Word stores no clause numbers: it counts paragraphs, as this does. */
export class Numbering {
  readonly #lists: Map<string | undefined, Element>;
  readonly #definitions: Map<string | undefined, Element>;
  readonly #counts = new Map<Element, (number | undefined)[]>();
  readonly #begun = new Set<string>();

  constructor(root: Element) {
    this.#lists = new Map(all(root, "num").map((list) => [list.attributes.numId, list]));
    this.#definitions = new Map(all(root, "abstractNum").map((each) => [each.attributes.abstractNumId, each]));
  }

  /** Counts a paragraph, given with its styles, and returns its label, such as `2.1` or `(a)`. */
  next(holders: Element[]): string {
    const id = inherited(holders, "pPr", "numPr", "numId")?.attributes.val;
    const list = this.#lists.get(id);
    const definition = list && this.#definitionOf(list);
    if (!list || !definition) return "";
    const at = (parent: Element, name: string, level: number) =>
      parent.children.find((each) => each.name === name && Number(each.attributes.ilvl) === level);
    const levelAt = (level: number) => child(at(list, "lvlOverride", level), "lvl") ?? at(definition, "lvl", level);
    const restartAt = (level: number) => childValue(at(list, "lvlOverride", level), "startOverride");
    const startAt = (level: number) => Number(restartAt(level) ?? childValue(levelAt(level), "start") ?? 0);

    const styleIds = holders.flatMap((holder) => holder.attributes.styleId ?? []);
    const ofStyle = definition.children.find((each) => styleIds.includes(childValue(each, "pStyle") ?? ""));
    const depth = Number(inherited(holders, "pPr", "numPr", "ilvl")?.attributes.val ?? ofStyle?.attributes.ilvl ?? 0);
    const level = levelAt(depth);
    if (!level || depth >= LEVELS) return "";

    // Lists of one definition count on from each other, unless one says where it starts.
    const counts = this.#counts.get(definition) ?? [];
    this.#counts.set(definition, counts);
    if (restartAt(depth) !== undefined && !this.#begun.has(`${id} ${depth}`)) counts[depth] = undefined;
    this.#begun.add(`${id} ${depth}`);
    for (let other = 0; other < LEVELS; other++) {
      if (other < depth) counts[other] ??= startAt(other);
      else if (other === depth) counts[other] = (counts[other] ?? startAt(other) - 1) + 1;
      else if (depth < Number(childValue(levelAt(other), "lvlRestart") ?? other)) counts[other] = undefined;
    }

    if (childValue(level, "numFmt") === "bullet") return "-";
    return (childValue(level, "lvlText") ?? "").replace(/%(\d)/g, (_, digit) => {
      const style = isOn(child(level, "isLgl")) ? "decimal" : childValue(levelAt(digit - 1), "numFmt");
      return numeral(counts[digit - 1] ?? startAt(digit - 1), style ?? "decimal");
    });
  }

  #definitionOf(list: Element): Element | undefined {
    const definition = this.#definitions.get(childValue(list, "abstractNumId"));
    const link = childValue(definition, "numStyleLink");
    return link ? [...this.#definitions.values()].find((each) => childValue(each, "styleLink") === link) : definition;
  }
}
