/** The cards of settings: data, network and training. */
import { html, nothing } from "../../../vendor/lit.js";
import { show } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { menu } from "../../common/widgets.js";
import { refusals } from "../../run/session.js";
import { setup, spec } from "../../run/state.js";
import { sweepMenu } from "../sweep/dialog.js";
import { inputChooser, regenerate, setChooser, targetChooser, watchTable } from "./data.js";
import { mistakeChooser, setting } from "./rows.js";

/** @param {string} title @param {unknown} aside @param {unknown[]} rows @param {unknown[]} rarer @returns {unknown} */
function card(title, aside, rows, rarer) {
  const [shown, more] = [rows, rarer].map((list) => list.some((item) => item !== nothing));
  if (!shown && !more)
    return title === "Training" && aside !== nothing ? card(title, nothing, [aside], []) : nothing;
  // A card with nothing else on show, as in a lesson, has no need to fold these away.
  if (!shown) return card(title, aside, rarer, []);
  const name = `More ${title.toLowerCase()} settings`;
  const extra = html`<div class="rows">${rarer}</div>`;
  return html`<section class="card" aria-label=${title}>
    <header>
      <h2>${title}</h2>${aside}
      ${more ? menu(`more-${title}`, "More", extra, { name, style: "link" }) : nothing}
    </header>
    <div class="rows">${rows}</div>
  </section>`;
}

function cards() {
  const [now, run] = [spec.value, setup.value];
  void refusals.value;
  if (!now || !run) return nothing;
  /** @param {string[]} names */
  const rows = (...names) => names.map((name) => setting(now, name));
  const size = html`<span class="aside" data-tip="The weights and biases that training changes">${counted(run.parameters, run.parameters < 1e4 ? "parameter" : "param")}</span>`;
  const notes = run.notes.length
    ? html`<p class="aside" tabindex="0" data-tip=${run.notes.join(" ")}>${counted(run.notes.length, "note")} on how it was prepared</p>`
    : nothing;
  return [
    card(
      "Data",
      regenerate(now),
      [
        setChooser(now),
        targetChooser(now),
        ...rows("task", "size", "noise", "test"),
        inputChooser(now, run),
        notes,
      ],
      rows("data_seed", "standardise", "shuffle"),
    ),
    card(
      "Network",
      size,
      rows("hidden", "activation", "output", "init", "seed"),
      rows("init_scale", "biases"),
    ),
    card("Training", sweepMenu(), rows("loss", "optimizer", "rate", "batch", "l2"), [
      ...rows("l1", "reduction", "precision"),
      mistakeChooser(now),
    ]),
  ];
}

export function startSettings() {
  watchTable();
  show("settings", cards);
}
