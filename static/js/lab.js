/** The lab page. */
import { show } from "./common/dom.js";
import { toastView } from "./common/toast.js";
import { startTooltips } from "./common/tooltip.js";
import { startSession } from "./run/session.js";
import { startTransport } from "./run/transport.js";
import { startBoundary } from "./views/boundary/boundary.js";
import { startDiagram } from "./views/diagram/diagram.js";
import { startGradients } from "./views/gradients.js";
import { startLoss } from "./views/loss.js";
import { startMenus } from "./views/menus.js";
import { startPhase } from "./views/phase.js";
import { startSettings } from "./views/settings/cards.js";
import { startStatus } from "./views/status.js";
import { startToolbar } from "./views/toolbar.js";

startSession();
startTransport();
startTooltips();
show("toast", toastView);
startStatus();
startMenus();
startToolbar();
startSettings();
startDiagram();
startPhase();
startBoundary();
startLoss();
startGradients();
