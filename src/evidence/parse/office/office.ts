import { refusal } from "../format.ts";
import type { Reading } from "../job.ts";
import { titleOf } from "../text.ts";
import { Archive } from "./archive.ts";
import { child } from "./xml.ts";

/** By the root element of a file's main part. */
const READERS = {
  document: async () => (await import("./word.ts")).readWord,
  workbook: async () => (await import("./workbook.ts")).readWorkbook,
  presentation: async () => (await import("./slides.ts")).readSlides,
};

/** What PowerPoint and its kin call a file that has no title. */
const STOCK_TITLE = /^(?:PowerPoint (?:Presentation|프레젠테이션)|Word Document|(?:Slide|슬라이드) 1|Untitled)$/i;

export async function parseOffice(bytes: Uint8Array): Promise<Reading> {
  const archive = new Archive(bytes);
  const main = archive.linked("", "officeDocument") ?? "word/document.xml";
  const [, load] = Object.entries(READERS).find(([root]) => root === archive.rootOf(main)) ?? [];
  if (!load) throw await refusal(bytes, main.endsWith(".bin") ? "a.xlsb" : "");
  const core = archive.xml("docProps/core.xml");
  const title = titleOf(child(core, "title")?.text.replace(STOCK_TITLE, ""));
  return { title, ...(await load())(archive, main) };
}
