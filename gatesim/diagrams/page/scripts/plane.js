// The line that a neuron of two inputs draws in their plane.

import { find, svgElement } from "./elements.js";
import { activate, biasPlace, LEVELS, weightedSum } from "./evaluate.js";
import { roundReach } from "./fields.js";
import { ONE, toFloat, withMinus } from "./numbers.js";

const PLANE = { left: 50, top: 8, side: 160 };
const NEVER_NEGATIVE = ["bit", "step", "argmax", "sigmoid", "softmax", "relu"];

export function drawPlane(state, neuron) {
  const svg = find("#plane svg");
  const mark = (...description) => svg.append(svgElement(...description));
  const { left, top, side } = PLANE;
  const [across, up] = neuron.sources.map((source) => planeAxis(state, source));
  const x = (value) => left + (side * (value - across.low)) / (across.high - across.low);
  const y = (value) => top + side - (side * (value - up.low)) / (up.high - up.low);
  const points = (list) => list.map(([a, b]) => `${x(a)},${y(b)}`).join(" ");

  svg.replaceChildren();
  const numbers = state.numbers.slice(neuron.start, biasPlace(neuron) + 1);
  const { high, boundary } = highSide(numbers, across, up);
  mark("polygon", { class: "high-side", points: points(high) });
  for (const tick of across.ticks) {
    mark("path", { class: "grid", d: `M${x(tick)},${top}v${side}` });
    mark("text", { x: x(tick), y: top + side + 15 }, withMinus(tick));
  }
  for (const tick of up.ticks) {
    mark("path", { class: "grid", d: `M${left},${y(tick)}h${side}` });
    mark("text", { class: "left", x: left - 6, y: y(tick) + 4 }, withMinus(tick));
  }
  mark("rect", { class: "frame", x: left, y: top, width: side, height: side });
  mark("polyline", { class: "boundary", points: points(boundary) });
  mark("text", { class: "axis", x: left + side / 2, y: top + side + 34 }, across.text);
  const transform = `translate(16 ${top + side / 2}) rotate(-90)`;
  mark("text", { class: "axis", transform }, up.text);

  const dot = (first, second) => {
    const values = { [neuron.sources[0]]: first, [neuron.sources[1]]: second };
    const fires = activate("step", neuron.fireOnTie, weightedSum(neuron, state.numbers, values));
    const place = { cx: x(across.within(first)), cy: y(up.within(second)) };
    mark("circle", { class: fires === ONE ? "high" : "low", r: 6, ...place });
    return place;
  };
  for (const first of across.levels) for (const second of up.levels) dot(first, second);
  mark("circle", { class: "here", r: 10, ...dot(across.value, up.value) });

  const { text, kind } = state.circuit.signals[neuron.signal];
  const caption = LEVELS[kind] ? `${text} fires` : "Σ is above 0";
  find("#plane-caption").textContent = `${caption} on the shaded side.`;
}

/** One source's range, which has its levels or its present value well inside. */
function planeAxis(state, source) {
  const { text, kind, range = [] } = state.circuit.signals[source];
  const value = state.row.values[source];
  const reach = roundReach(Math.max(...[toFloat(value), ...range].map(Math.abs)));
  const positive = NEVER_NEGATIVE.includes(kind) || Math.min(range[0], toFloat(value)) >= 0;
  const ticks = positive ? [0, reach] : [-reach, 0, reach];
  const margin = (reach - ticks[0]) * (LEVELS[kind] ? 0.45 : 0.15);
  const [low, high] = [ticks[0] - margin, reach + margin];
  const within = (number) => Math.min(Math.max(toFloat(number), low), high);
  return { text, value, ticks, low, high, within, levels: LEVELS[kind] ?? [] };
}

/** The part of the frame where the sum is above 0, and the ends of the line where it is 0. */
function highSide(numbers, across, up) {
  const [first, second, bias] = numbers.map((n) => Math.min(Math.max(toFloat(n), -1e200), 1e200));
  const sum = ([a, b]) => first * a + second * b + bias;
  const corners = [
    [across.low, up.low],
    [across.high, up.low],
    [across.high, up.high],
    [across.low, up.high],
  ];
  const [high, boundary] = [[], []];
  corners.forEach((corner, place) => {
    const next = corners[(place + 1) % corners.length];
    if (sum(corner) > 0) high.push(corner);
    if (sum(corner) > 0 === sum(next) > 0) return;
    const share = sum(corner) / (sum(corner) - sum(next));
    boundary.push(corner.map((start, axis) => start + share * (next[axis] - start)));
    high.push(boundary.at(-1));
  });
  return { high, boundary };
}
