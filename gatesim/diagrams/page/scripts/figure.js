// The diagram's nodes. They arrive drawn; this makes them answer to clicks, and gives their values.

import { fill, find, onPress, writeText } from "./elements.js";
import { LEVELS, numberOn } from "./evaluate.js";
import { equation, toFraction } from "./numbers.js";

export function figureView(state) {
  const { circuit } = state;
  const all = (selector) => [...state.sheet.svg.querySelectorAll(selector)];
  const signalOf = (group) => state.sheet.signalOf(group.dataset.signal);
  const busOf = (group) => JSON.parse(group.dataset.bus).map(state.sheet.signalOf);

  function activate(node, role, label, action) {
    onPress(fill(node, { tabindex: 0, role, "aria-label": label }), action);
  }

  /** A real input or a bus takes its value in the bar above the diagram. */
  function leadToField(node, signal) {
    const field = find(`#inputs [data-signal="${signal}"]`);
    if (field)
      activate(node, "button", node.querySelector("title").textContent, () => field.focus());
  }

  /** Inside a box, an input of the picture may be a neuron of the whole circuit. */
  function activateSignal(node) {
    const signal = signalOf(node);
    const { spoken, kind } = circuit.signals[signal];
    if (state.neuron(signal)) {
      if (circuit.editable) activate(node, "button", spoken, () => state.select(signal));
    } else if (kind in LEVELS) {
      activate(node, "switch", spoken, () => state.toggle(signal));
    } else {
      leadToField(node, signal);
    }
  }

  function activateBox(node) {
    const { boxes, path } = state.sheet;
    const box = boxes.find(({ name }) => name === node.dataset.box);
    if (!box) return;
    activate(node, "button", `Open ${box.title}`, () => {
      state.goTo({ boxes: [...path, box].map(({ name }) => name) });
      find("#trail button:last-of-type")?.focus({ preventScroll: true });
    });
  }

  function showPicture() {
    all(".node:is(.input, .neuron, .gate)[data-signal]").forEach(activateSignal);
    all(".node.box").forEach(activateBox);
    for (const node of all(".input[data-bus]")) leadToField(node, busOf(node)[0]);
  }

  /** The text is `name = value`, or a value alone. Several signals make one number. */
  function writeValue(text, signals) {
    const { values } = state.row;
    const name = text.textContent.replace(/(^| [=≈] )\S+$/, "");
    const value =
      signals.length > 1 ? `${numberOn(circuit, values, signals)}` : state.text(values[signals[0]]);
    writeText(text, name ? equation(name, value) : value);
  }

  function writeCaption(text, signal) {
    const showsSum = text.textContent.startsWith("Σ");
    const sum = showsSum ? `${equation("Σ", state.text(state.shownSum(signal)))} ` : "";
    writeText(text, `${sum}→ ${state.text(state.row.values[signal])}`);
  }

  function showNode(node) {
    const signal = signalOf(node);
    const isHigh = state.isHigh(signal);
    if (node.matches(".input, .output, .neuron")) node.classList.toggle("lit", isHigh);
    if (node.matches("[role=switch]")) node.setAttribute("aria-checked", isHigh);
    if (node.matches("[role=button]")) node.classList.toggle("selected", signal === state.selected);
    const name = [...node.querySelectorAll("text.name")].at(-1);
    if (node.matches(".neuron")) writeCaption(node.querySelector(".caption"), signal);
    else if (name) writeValue(name, [signal]);
  }

  function showRow() {
    all(".node[data-signal]").forEach(showNode);
    for (const node of all(".node[data-bus]")) {
      writeValue(node.querySelector("text:last-of-type"), busOf(node));
    }
    for (const box of all(".node.box")) {
      const outputs = JSON.parse(box.dataset.outputs);
      for (const [place, port] of box.querySelectorAll(".port").entries()) {
        writeValue(port, outputs[place].map(state.sheet.signalOf));
      }
    }
    for (const edge of all(".edge[data-signal]:not(.wire)")) {
      edge.classList.toggle("idle", toFraction(state.row.values[signalOf(edge)]).sign === 0);
    }
  }

  return { showPicture, showRow };
}
