// The selected neuron: its numbers to edit, its arithmetic on this row, and its line.

import { element, find } from "./elements.js";
import { biasPlace, LEVELS, weightedSum } from "./evaluate.js";
import { numberControl, roundReach } from "./fields.js";
import { equation, isFloat, negatedText, ONE, toFloat, toFraction } from "./numbers.js";
import { drawPlane } from "./plane.js";

export function neuronView(state) {
  const { circuit } = state;
  const [choice, body] = [find("#choice"), find("#working tbody")];
  find("#neuron").hidden = !circuit.editable;
  if (!circuit.editable) return {};
  for (const { signal } of circuit.neurons) {
    choice.append(element("option", { value: signal }, circuit.signals[signal].text));
  }
  choice.addEventListener("change", () => state.select(Number(choice.value)));

  /** Makes the fields anew, so it is not for while someone types in one. */
  function showFields() {
    const neuron = state.neuron(state.selected);
    const numbers = state.original.slice(neuron.start, biasPlace(neuron) + 1);
    const largest = numbers.reduce((most, n) => Math.max(most, Math.abs(toFloat(n))), 0);
    const reach = roundReach(2 * largest);
    const line = (heading, label, place, spell = (text) => text) => {
      const control = numberControl({
        label,
        text: spell(state.texts[place]),
        original: spell(circuit.numbers[place]),
        range: [-reach, reach],
        limits: circuit.limits,
        change: (text) => state.setNumber(place, spell(text)),
      });
      const cells = [element("td", {}, control), element("td"), element("td")];
      return element("tr", {}, element("th", { scope: "row" }, heading), ...cells);
    };
    const weights = neuron.sources.map((source, place) => {
      const { spoken, text } = circuit.signals[source];
      return line(text, `weight of ${spoken}`, neuron.start + place);
    });
    const last = state.showsThreshold(neuron.signal)
      ? line("threshold", "threshold", biasPlace(neuron), negatedText)
      : line("bias", "bias", biasPlace(neuron));
    body.replaceChildren(...weights, last);
    choice.value = neuron.signal;
  }

  function showRow() {
    const neuron = state.neuron(state.selected);
    const values = neuron.sources.map((source) => state.row.values[source]);
    if (!state.showsThreshold(neuron.signal)) values.push(ONE);
    [...body.rows].forEach((line, place) => {
      line.querySelector("input").classList.toggle("edited", state.isEdited(neuron.start + place));
      if (place === values.length) return;
      const product = state.numbers[neuron.start + place].times(toFraction(values[place]));
      line.cells[2].textContent = `× ${state.text(values[place])}`;
      line.cells[3].textContent = state.text(isFloat(values[place]) ? toFloat(product) : product);
    });
    find("#sum").textContent = state.text(state.shownSum(neuron.signal));
    find("#verdict").textContent = verdict(state, neuron);
    const hasLine = neuron.sources.length === 2 && neuron.rivals.length === 0;
    find("#plane").hidden = !hasLine;
    if (hasLine) drawPlane(state, neuron);
  }

  const showEditor = () => find("#neuron").scrollIntoView({ block: "nearest" });

  return { showFields, showRow, showEditor };
}

function verdict(state, neuron) {
  const { signal } = neuron;
  const { text, kind } = state.circuit.signals[signal];
  const sum = state.text(state.shownSum(signal));
  const result = equation(text, state.text(state.row.values[signal]));
  if (kind === "argmax") {
    const winner = state.circuit.signals[neuron.rivals.find((unit) => state.isHigh(unit))];
    return `The first of the layer's largest sums is that of ${winner.text}, so ${result}.`;
  }
  if (!LEVELS[kind]) return `The activation is ${kind}, so ${result}.`;
  const limit = state.showsThreshold(signal) ? state.numberText(biasPlace(neuron), negatedText) : 0;
  const { sign } = weightedSum(neuron, state.numbers, state.row.values);
  if (sign) return `${sum} is ${sign > 0 ? "above" : "below"} ${limit}, so ${result}.`;
  const rule = neuron.fireOnTie ? "fires" : "does not fire";
  return `The sum is exactly ${limit}, and this neuron ${rule} on a tie, so ${result}.`;
}
