/** Chosen panels of the lab, inside another site's page. */
import { html } from "../vendor/lit.js";
import { fragment, reloadOnNewFragment } from "./common/address.js";
import { show } from "./common/dom.js";
import { openers } from "./run/navigation.js";
import { isStaged } from "./run/panels.js";
import { startPanels } from "./views/panels.js";

// Whoever frames this view chooses its address, so it opens nothing that is kept in the browser.
delete openers.kept;
isStaged.value = true;
startPanels();
reloadOnNewFragment();
show("slide-tools", () => html`<a href="../#${fragment()}" target="_blank">Open in the lab</a>`);
