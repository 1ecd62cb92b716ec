// Keeping the diagram's weights, thresholds and gate names true as the reader edits.

import { fill, writeText } from "./elements.js";
import { biasPlace, hasThreshold, numberPlaces } from "./evaluate.js";
import { gateName, gateTable } from "./gates.js";
import { equation, negatedText, toFloat, withMinus, ZERO } from "./numbers.js";

const WIDEST_SHARE = 1.5;

export function weightsView(state) {
  const { circuit } = state;
  if (!circuit.editable) return {};
  const all = (selector) => [...state.sheet.svg.querySelectorAll(selector)];
  const neuronNamed = (name) => state.neuron(state.sheet.signalOf(name));
  const sizeOf = (number) => Math.abs(toFloat(number));
  let [weights, drawn, largest] = [[], [], 0];

  function showPicture() {
    const ports = new Map();
    weights = all("[data-neuron]").map((group) => {
      const [neuron, port] = [neuronNamed(group.dataset.neuron), group.dataset.signal];
      const source = neuron.sources.indexOf(port && state.sheet.signalOf(port));
      const place = source < 0 ? biasPlace(neuron) : neuron.start + source;
      group.addEventListener("click", () => state.select(neuron.signal));
      // Two ports of a box that are fed one signal have one weight between them.
      if (!ports.has(place)) ports.set(place, port);
      return { group, place, isRepeat: ports.get(place) !== port };
    });
    // Widths keep their first scale, so that one edit does not seem to change every weight.
    largest = weights.reduce((most, w) => Math.max(most, sizeOf(state.original[w.place])), 0);
    drawn = circuit.numbers;
    showNumbers();
  }

  function showWeight({ group, place, isRepeat }) {
    const weight = isRepeat ? ZERO : state.numbers[place];
    const colour = `var(--${["negative", "quiet", "positive"][weight.sign + 1]})`;
    const [thinnest, thickest] = circuit.widths;
    const share = Math.min(sizeOf(weight) / (largest || 1), WIDEST_SHARE) || 0;
    const stroke = { stroke: colour, "stroke-width": thinnest + (thickest - thinnest) * share };
    const title = group.querySelector("title");
    const [exact, text] = isRepeat ? ["0", "0"] : [state.texts[place], state.numberText(place)];
    title.textContent = title.textContent.replace(/\S+$/, withMinus(exact));
    group.classList.toggle("edited", state.isEdited(place));
    const isLabelled = weights.some((w) => w.place === place && w.group.matches(".weight"));
    const dashed = document.documentElement.dataset.theme === "print" && !isLabelled;
    stroke["stroke-dasharray"] = dashed && weight.sign < 0 ? "6 3" : "none";
    for (const path of group.querySelectorAll("path")) fill(path, stroke);
    for (const mark of group.querySelectorAll("polygon, text")) mark.setAttribute("fill", colour);
    for (const label of group.querySelectorAll("text")) writeText(label, text);
  }

  function showNeuron(node, neuron) {
    const [gate, rule] = [node.querySelector("text.gate"), node.querySelector(":scope > .rule")];
    node.querySelector("title").textContent = circuit.signals[neuron.signal].spoken;
    const table = gate && gateTable(circuit, state.numbers, [neuron], neuron.sources);
    if (gate) writeText(gate, table ? gateName(table) : "");
    if (!rule) return;
    const place = biasPlace(neuron);
    const threshold = `${neuron.fireOnTie ? "≥" : ">"} ${state.numberText(place, negatedText)}`;
    const bias = equation("b", state.numberText(place));
    writeText(rule, hasThreshold(circuit.signals[neuron.signal].kind) ? threshold : bias);
  }

  function showNumbers() {
    const isStale = (place) => drawn[place] !== state.texts[place];
    for (const weight of weights) if (isStale(weight.place)) showWeight(weight);
    for (const node of all(".node:is(.neuron, .gate)")) {
      const neuron = neuronNamed(node.dataset.signal);
      if (numberPlaces(neuron).some(isStale)) showNeuron(node, neuron);
    }
    drawn = [...state.texts];
  }

  return { showPicture, showNumbers };
}
