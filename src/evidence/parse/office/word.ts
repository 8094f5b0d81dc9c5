import type { Reading, Unread } from "../job.ts";
import { inFont } from "../symbols.ts";
import { type Cell, checkCells, type Row, tableBlocks } from "../table.ts";
import { checkbox, heading, isPageNumber, oneLine, paragraph, paragraphs, superscript } from "../text.ts";
import type { Archive } from "./archive.ts";
import { equation } from "./equation.ts";
import { graphicBlocks } from "./graphics.ts";
import { inherited, Numbering, Styles } from "./word-styles.ts";
import { all, child, childValue, type Element, isOn } from "./xml.ts";

/** Tracked deletions, and the small print over a word that says how to pronounce it. */
const SKIPPED = /^(?:del|moveFrom|rt|.*Pr)$/;
const CHARACTERS: Record<string, string> = { tab: " ", ptab: " ", br: " ", cr: " ", noBreakHyphen: "-" };
const NOTES: Record<string, string> = { footnoteReference: "footnote", endnoteReference: "endnote" };

export function readWord(archive: Archive, main: string): Reading {
  const reader = new WordReader(archive, main);
  const body = reader.partBlocks(main);
  const margins = archive.links(main).filter(({ type }) => type === "header" || type === "footer");
  // Once, and at the end, where they cut no sentence and are not taken for the title.
  const repeated = new Set(
    margins.flatMap(({ path }) => reader.partBlocks(path)).filter((text) => !isPageNumber(text)),
  );
  return { text: paragraphs([...body, ...repeated]), unread: reader.unread };
}

/** A paragraph as it is being read. */
interface Line {
  text: string;
  /** The paragraph's styles, whose formatting its runs inherit. */
  styles: Element[];
  /** Text boxes and charts that are anchored in it. */
  floating: string[];
  /** The last run with text was raised. */
  isRaised: boolean;
}

class WordReader {
  readonly unread: Unread[] = [];
  readonly #archive: Archive;
  readonly #styles: Styles;
  readonly #numbering: Numbering;
  readonly #notes = new Map<string, Element>();
  /** For each open field, whether its code, which is not shown, is still going on. */
  readonly #fields: boolean[] = [];
  #part = "";
  #initial = "";

  constructor(archive: Archive, main: string) {
    const part = (type: string) => archive.xml(archive.linked(main, type) ?? `word/${type}.xml`);
    this.#archive = archive;
    this.#styles = new Styles(part("styles"));
    this.#numbering = new Numbering(part("numbering"));
    for (const note of [...part("footnotes").children, ...part("endnotes").children]) {
      this.#notes.set(`${note.name} ${note.attributes.id}`, note);
    }
  }

  partBlocks(path: string): string[] {
    this.#part = path;
    const blocks: string[][] = [];
    const rest = this.#archive.xml(
      path,
      (element, parent) => parent.name === "body" && blocks.push(this.#blocksOf(element, true)) > 0,
    );
    return [...blocks.flat(), ...this.#blocks(rest, true)].filter(Boolean);
  }

  #blocks(parent: Element, mayHaveHeadings = false): string[] {
    return parent.children.flatMap((element) => this.#blocksOf(element, mayHaveHeadings)).filter(Boolean);
  }

  #blocksOf(element: Element, mayHaveHeadings: boolean): string[] {
    if (element.name === "p") return this.#paragraph(element, mayHaveHeadings);
    if (element.name === "tbl") return this.#table(element, mayHaveHeadings);
    if (element.name === "altChunk") return graphicBlocks(element, this.#archive, this.#part, this.unread);
    if (element.name.startsWith("oMath")) return [paragraph(equation(element))];
    return SKIPPED.test(element.name) ? [] : this.#blocks(element, mayHaveHeadings);
  }

  #stylesOf(element: Element): Element[] {
    return this.#styles.chain(childValue(element, "pPr", "pStyle") ?? this.#styles.defaultParagraph);
  }

  #paragraph(element: Element, mayBeHeading: boolean): string[] {
    const line: Line = { text: this.#initial, styles: this.#stylesOf(element), floating: [], isRaised: false };
    this.#initial = "";
    this.#addInline(element, line);
    const isGone = ["del", "moveFrom", "vanish"].some((name) => isOn(child(element, "pPr", "rPr", name)));
    const text = line.text.trim();
    const label = isGone && !text ? "" : this.#numbering.next([element, ...line.styles]);
    const labelled = paragraph(text && label ? `${label} ${text}` : text);
    // The large first letter of a paragraph is stored as a paragraph of its own.
    if (/^(?:drop|margin)$/.test(child(element, "pPr", "framePr")?.attributes.dropCap ?? "")) {
      this.#initial = text;
      return [];
    }
    const level = mayBeHeading ? this.#styles.headingLevel(childValue(element, "pPr", "pStyle")) : 0;
    return [level > 0 ? heading(level, labelled) : labelled, ...line.floating];
  }

  #addInline(parent: Element, line: Line): void {
    for (const element of parent.children) {
      if (element.name === "r") this.#addRun(element, line);
      else if (element.name.startsWith("oMath")) line.text += equation(element);
      else if (!SKIPPED.test(element.name)) this.#addInline(element, line);
    }
  }

  #formatOf(run: Element, paragraphStyles: Element[]): (name: string) => Element | undefined {
    const holders = [run, ...this.#styles.chain(childValue(run, "rPr", "rStyle")), ...paragraphStyles];
    return (name) => inherited(holders, "rPr", name);
  }

  #addRun(run: Element, line: Line): void {
    const format = this.#formatOf(run, line.styles);
    const isHidden = ["vanish", "strike", "dstrike"].some((name) => isOn(format(name)));
    const isRaised =
      format("vertAlign")?.attributes.val === "superscript" ||
      Number.parseFloat(format("position")?.attributes.val ?? "") > 2;
    for (const element of run.children) {
      const field = element.name === "fldChar" ? this.#field(element) : null;
      if (isHidden || (field === null && this.#fields.includes(true))) continue;
      const text = field ?? this.#textOf(element, format("rFonts")?.attributes.ascii, line);
      if (!text) continue;
      // Word often cuts one exponent into several runs.
      line.text += isRaised && !line.isRaised ? superscript(text) : text;
      line.isRaised = isRaised;
    }
  }

  #textOf(element: Element, font: string | undefined, line: Line): string {
    const { name, attributes } = element;
    const note = NOTES[name];
    if (name === "t") return inFont(element.text, font);
    if (name === "sym") return inFont(String.fromCharCode(Number.parseInt(attributes.char ?? "", 16)), attributes.font);
    if (name === "ruby") this.#addInline(element, line);
    else if (note) this.#addNote(note, attributes.id, line);
    else if (/^(?:drawing|pict|object)$/.test(name)) {
      for (const inner of all(element, "txbxContent", "chart", "relIds", "OLEObject")) {
        const isBox = inner.name === "txbxContent";
        const blocks = isBox ? this.#blocks(inner) : graphicBlocks(inner, this.#archive, this.#part, this.unread);
        // An old-style equation is such an object, and the sentence must show that it has a gap.
        if (inner.name === "OLEObject") line.text += blocks.join(" ");
        else line.floating = line.floating.concat(blocks);
      }
    }
    return CHARACTERS[name] ?? "";
  }

  /** A note goes inside its sentence, before the full stop, so that the two are quoted together. */
  #addNote(kind: string, id: string | undefined, line: Line): void {
    const note = this.#notes.get(`${kind} ${id}`);
    // Each is read once, as a note might refer to itself.
    this.#notes.delete(`${kind} ${id}`);
    const text = note && oneLine(this.#blocks(note).join(" ")).replace(/\.$/, "");
    if (!text) return;
    const stop = /[.!?。]$/.exec(line.text.slice(-1))?.[0] ?? "";
    line.text = `${line.text.slice(0, line.text.length - stop.length)} [${kind}: ${text}]${stop}`;
  }

  /** Follows a field's marks, and returns what a form's check box or drop-down list shows. */
  #field(mark: Element): string {
    const type = mark.attributes.fldCharType;
    if (type !== "begin") this.#fields.pop();
    if (type !== "end") this.#fields.push(type === "begin");
    const [box, list] = [child(mark, "ffData", "checkBox"), child(mark, "ffData", "ddList")];
    if (box) return checkbox(isOn(child(box, "checked") ?? child(box, "default")));
    return (
      all(list, "listEntry")[Number(childValue(list, "result") ?? childValue(list, "default") ?? 0)]?.attributes.val ??
      ""
    );
  }

  #table(table: Element, mayHaveHeadings: boolean): string[] {
    const elements = all(table, "tr").filter((row) => !child(row, "trPr", "del"));
    // A table of one column is a frame around text.
    if (elements.every((row) => all(row, "tc").length < 2))
      return elements.flatMap((row) => this.#blocks(row, mayHaveHeadings));
    const rows: Row[] = [];
    let places = 0;
    for (const element of elements) {
      const row: Row = [];
      const add = (cell: Cell | undefined, count: number) => {
        places += count;
        checkCells(places);
        for (let added = 0; added < count; added++) row.push(cell);
      };
      const continues = (cell: Element, name: string) =>
        child(cell, "tcPr", name) && childValue(cell, "tcPr", name) !== "restart";
      add(undefined, Number(childValue(element, "trPr", "gridBefore")) || 0);
      for (const cell of all(element, "tc")) {
        const text = oneLine(this.#blocks(cell).join(" "));
        const merged = continues(cell, "vMerge") ? rows.at(-1)?.[row.length] : continues(cell, "hMerge") && row.at(-1);
        const isHeader = isOn(child(element, "trPr", "tblHeader")) || this.#isBold(cell);
        add(merged || { text, isHeader }, Math.max(1, Number(childValue(cell, "tcPr", "gridSpan")) || 1));
      }
      rows.push(row);
    }
    return tableBlocks(rows);
  }

  #isBold(cell: Element): boolean {
    return all(cell, "p").every((each) =>
      all(each, "r").every(
        (run) => !child(run, "t")?.text.trim() || isOn(this.#formatOf(run, this.#stylesOf(each))("b")),
      ),
    );
  }
}
