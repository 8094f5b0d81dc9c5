import { parentPort } from "node:worker_threads";
import { messageOf } from "../../record/errors.ts";
import type { Job, ParsedText, Reply } from "./job.ts";
import { oneLine } from "./text.ts";

async function parse(job: Job): Promise<ParsedText> {
  switch (job.format) {
    case "html":
      return (await import("./html.ts")).parseHtml(job);
    case "pdf":
      return (await import("./pdf.ts")).parsePdf(job.bytes);
    case "docx":
      return (await import("./docx.ts")).parseDocx(job.bytes);
  }
}

parentPort?.on("message", async (job: Job) => {
  const reply: Reply = await parse(job).then(
    (parsed) => ({ parsed }),
    (error) => ({ cause: oneLine(messageOf(error)) }),
  );
  parentPort?.postMessage(reply);
});
