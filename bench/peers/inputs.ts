// Generated documents for bench/doors.ts. In each, only the last line answers the question.
import { pdfLine } from "../../test/evidence/parse-support.ts";
import { NOTES } from "../daemons.ts";
import { filler, htmlPage } from "./story.ts";

export interface Input {
  file: string;
  as: "context" | "sources";
  question?: string;
  /** What the answer must quote. */
  fact: string;
  content(scale: number): string;
}

const KOREAN_FACT = "하윅 다리는 상판 공사를 마치고 화물차에 재개통되었다.";
const LINES_A_PAGE = 40;

function pdfOf(pageCount: number): string {
  const pages = Array.from({ length: pageCount }, (_, page) => {
    const lines = filler(4000, page).flatMap((paragraph) => paragraph.split(/(?<=\.) /));
    return [...lines.slice(0, LINES_A_PAGE), ...(page === pageCount - 1 ? ["", NOTES.text] : [])];
  });
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${pages.map((_, page) => `${4 + 2 * page} 0 R`).join(" ")}] /Count ${pageCount} >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ...pages.flatMap((lines, page) => {
      const stream = lines.map((line, row) => pdfLine(line, 720 - 14 * row)).join("");
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${5 + 2 * page} 0 R /Resources << /Font << /F1 3 0 R >> >> >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let body = "%PDF-1.4\n";
  const offsets = objects.map((object, index) => {
    const offset = `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return offset;
  });
  const size = objects.length + 1;
  return `${body}xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF`;
}

export const INPUTS: Record<string, Input> = {
  small: { file: NOTES.name, as: "sources", fact: NOTES.text, content: () => NOTES.text },
  material: {
    file: "report.md",
    as: "context",
    fact: NOTES.text,
    content: (scale) => [...filler(24_000 * scale, "report"), NOTES.text].join("\n\n"),
  },
  PDF: { file: "report.pdf", as: "sources", fact: NOTES.text, content: (scale) => pdfOf(30 * scale) },
  Korean: {
    file: "news.html",
    as: "sources",
    question: "하윅 다리는 화물차가 다닐 수 있나요?",
    fact: KOREAN_FACT,
    content: (scale) => htmlPage("마을 소식", [...filler(30_000 * scale, "news", "ko"), KOREAN_FACT]),
  },
};
