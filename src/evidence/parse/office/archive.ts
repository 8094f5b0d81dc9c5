import { posix } from "node:path";
import { unzipSync } from "fflate";
import { LIMITS, megabytes } from "../job.ts";
import { type Element, parseXml, type Take } from "./xml.ts";

export interface Link {
  id: string;
  /** The last word of its type, such as `styles`. */
  type: string;
  path: string;
}

/** The XML parts of an Office file, and the links between them. */
export class Archive {
  readonly #parts = new Map<string, Uint8Array>();
  readonly #links = new Map<string, Link[]>();

  constructor(bytes: Uint8Array) {
    const isXml = (name: string) => /\.(?:xml|rels)$/i.test(name) && !/pivotCache|calcChain|externalLink/.test(name);
    let size = 0;
    try {
      // Sizes are added up before anything is inflated. fflate never writes past the size that an entry declares.
      unzipSync(bytes, {
        filter({ name, originalSize }) {
          if (isXml(name)) size += originalSize;
          return false;
        },
      });
      const parts = size > LIMITS.inflatedBytes ? {} : unzipSync(bytes, { filter: ({ name }) => isXml(name) });
      for (const [name, part] of Object.entries(parts)) this.#parts.set(name.replaceAll("\\", "/").toLowerCase(), part);
    } catch {
      throw new Error("it is damaged, or not a DOCX, XLSX or PPTX file");
    }
    if (size > LIMITS.inflatedBytes) throw new Error(`it decompresses to more than ${megabytes(LIMITS.inflatedBytes)}`);
  }

  /** The name of a part's root element, without parsing the rest. */
  rootOf(path: string): string | undefined {
    const head = new TextDecoder().decode(this.#parts.get(path.toLowerCase())?.subarray(0, 1000)).replaceAll("\0", "");
    return /<(?:\w+:)?(\w+)[\s>]/.exec(head)?.[1];
  }

  /** How often a part holds these characters, which is known long before it could be parsed. */
  count(path: string, text: string): number {
    const { buffer, byteOffset, length } = this.#parts.get(path.toLowerCase()) ?? new Uint8Array();
    const [part, sought] = [Buffer.from(buffer, byteOffset, length), Buffer.from(text)];
    let count = 0;
    for (let at = part.indexOf(sought); at >= 0; at = part.indexOf(sought, at + 1)) count++;
    return count;
  }

  has(path: string): boolean {
    return this.#parts.has(path.toLowerCase());
  }

  /** A part that is missing is empty. */
  xml(path = "", take?: Take): Element {
    const part = this.#parts.get(path.toLowerCase());
    const encoding = part?.[0] === 0xff ? "utf-16le" : part?.[0] === 0xfe ? "utf-16be" : "utf-8";
    return parseXml(new TextDecoder(encoding).decode(part), take);
  }

  /** From a part, or with no path from the file itself. */
  links(from = ""): Link[] {
    const folder = posix.dirname(from);
    const links =
      this.#links.get(from) ??
      this.xml(posix.join(folder, "_rels", `${posix.basename(from)}.rels`)).children.map(({ attributes }) => ({
        id: attributes.Id ?? "",
        type: posix.basename(attributes.Type ?? ""),
        path: posix.resolve("/", folder, attributes.Target ?? "").slice(1),
      }));
    this.#links.set(from, links);
    return links;
  }

  /** The path that a part's link of this id or type leads to. */
  linked(from: string, idOrType: string | undefined): string | undefined {
    return this.links(from).find(({ id, type }) => id === idOrType || type === idOrType)?.path;
  }
}
