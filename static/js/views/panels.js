/** What the lab and the embedded view have in common: the toolbar and the panels. */
import { show } from "../common/dom.js";
import { toastView } from "../common/toast.js";
import { startTooltips } from "../common/tooltip.js";
import { startNavigation } from "../run/navigation.js";
import { startTransport } from "../run/transport.js";
import { startArranging } from "./arranging.js";
import { startBoundary } from "./boundary/boundary.js";
import { startComparing } from "./compare/beside.js";
import { startDiagram } from "./diagram/diagram.js";
import { startGallery } from "./gallery.js";
import { startGradients } from "./gradients.js";
import { startInspector } from "./inspector/inspector.js";
import { startLoss } from "./loss.js";
import { startStatus } from "./status.js";
import { startToolbar } from "./toolbar.js";

export function startPanels() {
  startNavigation();
  startTransport();
  startTooltips();
  show("toast", toastView);
  startStatus();
  startToolbar();
  startDiagram();
  startArranging();
  startInspector();
  startComparing();
  startGallery();
  startBoundary();
  startLoss();
  startGradients();
}
