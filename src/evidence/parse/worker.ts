import { parentPort } from "node:worker_threads";
import { messageOf } from "../../record/errors.ts";
import type { Job, Reading, Reply } from "./job.ts";
import { oneLine } from "./text.ts";

async function parse(job: Job): Promise<Reading> {
  switch (job.format) {
    case "html":
      return (await import("./html/html.ts")).parseHtml(job);
    case "pdf":
      return (await import("./pdf/pdf.ts")).parsePdf(job.bytes);
    case "office":
      return (await import("./office/office.ts")).parseOffice(job.bytes);
    case "email":
      return (await import("./email.ts")).parseEmail(job.bytes);
    case "notebook":
      return (await import("./notebook.ts")).parseNotebook(job.bytes);
  }
}

parentPort?.on("message", async (job: Job) => {
  const reply: Reply = await parse(job).then(
    (parsed) => ({ parsed }),
    (error) => ({ cause: oneLine(messageOf(error)) }),
  );
  parentPort?.postMessage(reply);
});
