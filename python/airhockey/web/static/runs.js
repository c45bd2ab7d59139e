// The step and the learning curve of each side that is a run being followed.

import { element, write } from "./screen.js";

const whole = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const percent = new Intl.NumberFormat("en", { style: "percent" });

export function showRuns(runs) {
  for (const side of ["near", "far"]) {
    const run = runs[side];
    element(`${side}-run`).hidden = !run;
    if (!run) continue;
    write(`${side}-step`, stepOf(run));
    write(`${side}-measure`, run.problem || measureOf(run.curve));
    element(`${side}-chart`).hidden = !run.curve;
    if (run.curve) drawCurve(side, run);
  }
}

function stepOf({ loaded, step }) {
  if (!loaded) return "Waiting for a model";
  return step === null ? "Newest model" : `Step ${whole.format(step)}`;
}

const valueOf = (curve, value) => (curve.rate ? percent : short).format(value);

function measureOf(curve) {
  return curve ? `${curve.title}: ${valueOf(curve, curve.points.at(-1)[1])}` : "No curve yet";
}

/** In a unit square. The upright line marks the model that is playing. */
function drawCurve(side, { curve, step }) {
  const values = curve.points.map(([, value]) => value);
  const [low, high] = curve.rate ? [0, 1] : [Math.min(...values), Math.max(...values)];
  const last = Math.max(curve.points.at(-1)[0], step ?? 0);
  const points = curve.points.map(([x, y]) => [x / last, high > low ? (high - y) / (high - low) : 0.5]);
  const chart = element(`${side}-chart`);
  chart.querySelector("polyline").setAttribute("points", points.join(" "));
  chart.querySelector("path").setAttribute("d", step === null ? "" : `M${step / last} 0v1`);
  write(`${side}-high`, valueOf(curve, high));
  write(`${side}-low`, valueOf(curve, low));
  write(`${side}-steps`, `${short.format(last)} steps`);
}
