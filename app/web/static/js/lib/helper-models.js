import { api } from "./api.js";
import { useLoad } from "./hooks.js";

const POLL_MS = 5000;

const titled = (model) => ({ ...model, title: model.role.replace("_", " ") });

/** The models beside the decoder, for an admin. It polls while one is down or on its way. */
export function useHelperModels() {
  return useLoad(
    async () => (await api.get("/telemetry/models")).map(titled),
    [],
    (models) => models.some(({ state, cause }) => cause || state === "loading") && POLL_MS,
  );
}
