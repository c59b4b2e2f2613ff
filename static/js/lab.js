/** The lab page. */
import { effect } from "../vendor/signals.js";
import { loaded } from "./common/http.js";
import { complain } from "./common/toast.js";
import { openers } from "./run/navigation.js";
import { activity } from "./run/options.js";
import { startMembership } from "./views/classroom/membership.js";
import { startMenus } from "./views/menus.js";
import { startFiles } from "./views/own/files.js";
import { startPanels } from "./views/panels.js";
import { startPresenting } from "./views/present/menu.js";
import { startSettings } from "./views/settings/cards.js";

// The lessons' panel loads when a lesson is opened, or a run that was left in one.
const loadLessons = () => loaded(import("./views/lesson.js"));
openers.lesson = async (id, given) =>
  (await loadLessons()).enterLesson(
    id,
    given.has("index") ? Number(given.get("index")) : undefined,
  );
effect(() => void (activity.value.lesson && loadLessons().catch(complain)));

await startMembership();
startPresenting();
startPanels();
startMenus();
startSettings();
startFiles();
