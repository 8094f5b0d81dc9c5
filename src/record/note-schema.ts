// Apart from the notes themselves, which the web page words without zod.
import { z } from "zod";
import { NOTE_CODES } from "./notes.ts";

export const NoteSchema = z.object({ code: z.enum(NOTE_CODES), values: z.array(z.string()) });
