import { createRequire } from "node:module";
import { ModelError } from "../model.ts";

const PACKAGE = "onnxruntime-node";

/** The file that loads ONNX Runtime. */
export async function findRuntime(): Promise<string> {
  try {
    return createRequire(import.meta.url).resolve(PACKAGE);
  } catch {
    throw new ModelError(`Encoders need the package ${PACKAGE}, which is not installed.`);
  }
}
