// Copies PDF.js's character maps, with their licence, beside the PDF reader. The package around them is 73 MB.
import { cpSync } from "node:fs";

cpSync("node_modules/pdfjs-dist/cmaps", "dist/evidence/parse/pdf/cmaps", { recursive: true });
