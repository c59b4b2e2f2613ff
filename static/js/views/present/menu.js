/** The ways into presenting: its menu, its key, and a deck's link. The rest is fetched when needed. */
import { html, nothing } from "../../../vendor/lit.js";
import { isShortcut } from "../../common/dom.js";
import { loaded } from "../../common/http.js";
import { inTab, student } from "../../common/person.js";
import { complain } from "../../common/toast.js";
import { item, menu } from "../../common/widgets.js";
import { openers } from "../../run/navigation.js";
import { activity, borrowed, options, setOption } from "../../run/options.js";
import { stagePanels } from "../../run/panels.js";
import { panelChooser } from "./choosing.js";

const presenting = () => loaded(import("./presenting.js"));
export const slides = () => loaded(import("./slides.js"));

const mayPresent = () => !borrowed.value && !activity.value.lesson;

export function stageChooser() {
  const follow = html`<button class="link" @click=${() => setOption("panels")("")}>Let them follow what I do</button>`;
  return html`<h2>Up to three panels</h2>${panelChooser(stagePanels(), setOption("panels"))}
    ${options.panels.value ? follow : html`<p class="aside">Until you choose, they follow what you do.</p>`}`;
}

export function presentMenu() {
  if (!mayPresent()) return nothing;
  // Slides are kept in the browser, where a student leaves nothing behind.
  const deck = student
    ? nothing
    : [
        item("Add to slides", "This moment, with these panels.", async () =>
          (await slides()).addSlide(),
        ),
        item("Slides…", "Reorder, save, share or present a deck.", async () =>
          (await slides()).openSlides(),
        ),
      ];
  const content = html`<div class="stack presenting-menu">
    ${item("Fill the screen", "Or press P. A clicker steps, and Escape ends it.", async () => (await presenting()).present())}
    ${deck}<div class="stack">${stageChooser()}</div>
  </div>`;
  return menu("present", "Present", content);
}

export function startPresenting() {
  openers.slides = async (links, given) =>
    (await presenting()).enterSharedDeck(links.split(","), given.get("title") ?? "");
  document.addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== "p" || event.repeat || !isShortcut(event) || !mayPresent())
      return;
    presenting().then((module) => module.toggle(), complain);
  });
  if (inTab.read("presenting"))
    presenting()
      .then((module) => module.resume())
      .catch(complain);
}
