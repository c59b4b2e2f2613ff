/** The Try many menu. */
import { nothing } from "../../../vendor/lit.js";
import { loaded } from "../../common/http.js";
import { item, menu } from "../../common/widgets.js";
import { offered } from "../../run/options.js";
import { KINDS, sweep } from "./sweep.js";

const loadDialog = () => loaded(import("./dialog.js"));

export function sweepMenu() {
  if (!offered("sweeps")) return nothing;
  const items = Object.entries(KINDS).map(([kind, { title, about }]) =>
    item(title, about, async () => (await loadDialog()).openSweep(kind)),
  );
  const last = sweep.value?.results && KINDS[sweep.value.kind].title;
  const back = last
    ? item("Back to the results", last, async () => (await loadDialog()).showResults())
    : nothing;
  return menu("sweeps", "Try many", [back, ...items], { style: "link" });
}
