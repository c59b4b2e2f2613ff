/** The loss curves. */
import { html, nothing, svg } from "../../vendor/lit.js";
import { computed } from "../../vendor/signals.js";
import { frameChart, lineChart, spanOf } from "../common/chart.js";
import { byId, show, sizeOf } from "../common/dom.js";
import { significant } from "../common/format.js";
import { checkbox } from "../common/widgets.js";
import { options, setOption } from "../run/options.js";
import { curve, frame } from "../run/state.js";

const SHORTEST_AXIS = 10;

/** Each curve's column in a row of `curve`, and its meaning. */
const SERIES = [
  { name: "train", column: 1, tip: "The mean loss of the training examples, without the penalty" },
  { name: "test", column: 2, tip: "The mean loss of examples that the network never trains on" },
  { name: "penalty", column: 3, tip: "What the L1 and L2 penalties add to the cost" },
];

const size = sizeOf(byId("loss-chart"));

/** The recorded epochs with this very step among them, and the curves that they have. */
const plotted = computed(() => {
  const now = frame.value;
  if (!now) return null;
  const here = [now.progress, now.train_loss, now.test_loss ?? 0, now.penalty];
  const before = curve.value.filter(([epoch]) => epoch < now.progress);
  const rows = [...before, here, ...curve.value.filter(([epoch]) => epoch > now.progress)];
  const has = [true, now.test_loss !== null, rows.some((row) => row[3] > 0)];
  return { now, here, rows, series: SERIES.filter((_, index) => has[index]) };
});

function readout() {
  if (!plotted.value) return nothing;
  const { here, series } = plotted.value;
  return series.map(
    ({ name, column, tip }) => html`<span data-tip=${tip}><i class="key ${name}"></i>${name}
      <b data-testid="${name}-loss">${significant(here[column])}</b></span>`,
  );
}

function chart() {
  if (!plotted.value) return nothing;
  const { now, rows, series } = plotted.value;
  const lines = series.map(({ name, column }) => ({
    style: name,
    points: rows.map((row) => [row[0], row[column]]),
  }));
  const values = lines.flatMap(({ points }) => points.map(([, value]) => value));
  const across = { low: 0, high: Math.max(SHORTEST_AXIS, now.furthest) };
  const axes = frameChart(size.value, across, spanOf(values, Boolean(options.log.value)));
  const [x, y] = [axes.x.at(now.progress), axes.y.at(now.train_loss)];
  const marker = svg`<line class="now" x1=${x} x2=${x} y1=${axes.y.from} y2=${axes.y.to} />
    <circle class="now" cx=${x} cy=${Math.min(y, axes.y.from)} r="3" />`;
  return lineChart(axes, "Loss against epochs", lines, marker);
}

export function startLoss() {
  show("loss-options", () => checkbox("Log scale", Boolean(options.log.value), setOption("log")));
  show("loss-readout", readout);
  show("loss-chart", chart);
}
