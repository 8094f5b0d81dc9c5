import { ModelError, type ModelSettings } from "./model.ts";

export const FETCH_AHEAD = "run `colosseum download` ahead, while online";

export function refuseOffline(missing: string, env: ModelSettings["env"]): void {
  if (/^(1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? ""))
    throw new ModelError(`${missing} is not on this machine, and HF_HUB_OFFLINE is set. Unset it, or ${FETCH_AHEAD}.`);
}
