import { CHECK } from "../../protocols/check/report/styles.ts";
import { BASE } from "./styles/base.ts";
import { PRINT } from "./styles/print.ts";
import { RECORD } from "./styles/record.ts";

/** The style sheet of the export, which the page's build takes in as well. It is text so that `tsc` alone ships it. */
export const STYLES = [BASE, RECORD, CHECK, PRINT].join("");
