/** The lab page. */
import { effect } from "../vendor/signals.js";
import { show } from "./common/dom.js";
import { toastView } from "./common/toast.js";
import { startTooltips } from "./common/tooltip.js";
import { openers, startNavigation } from "./run/navigation.js";
import { activity } from "./run/options.js";
import { startTransport } from "./run/transport.js";
import { startBoundary } from "./views/boundary/boundary.js";
import { startMembership } from "./views/classroom/membership.js";
import { startComparing } from "./views/compare/beside.js";
import { startDiagram } from "./views/diagram/diagram.js";
import { startGallery } from "./views/gallery.js";
import { startGradients } from "./views/gradients.js";
import { startInspector } from "./views/inspector/inspector.js";
import { startLoss } from "./views/loss.js";
import { startMenus } from "./views/menus.js";
import { startFiles } from "./views/own/files.js";
import { startSettings } from "./views/settings/cards.js";
import { startStatus } from "./views/status.js";
import { startSweep } from "./views/sweep/dialog.js";
import { startToolbar } from "./views/toolbar.js";

// The lessons' panel loads when a lesson is opened, or a run that was left in one.
const loadLessons = () => import("./views/lesson.js");
openers.lesson = async (id, given) =>
  (await loadLessons()).enterLesson(
    id,
    given.has("index") ? Number(given.get("index")) : undefined,
  );
effect(() => void (activity.value.lesson && loadLessons()));

await startMembership();
startNavigation();
startTransport();
startTooltips();
show("toast", toastView);
startStatus();
startMenus();
startToolbar();
startSettings();
startDiagram();
startInspector();
startComparing();
startGallery();
startFiles();
startSweep();
startBoundary();
startLoss();
startGradients();
