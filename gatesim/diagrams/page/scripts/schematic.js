// The gates of a schematic: each keeps the symbol of what it now computes, and its wires are lit.

import { svgElement, writeText } from "./elements.js";
import { numberPlaces } from "./evaluate.js";
import { gateTable, symbolOf } from "./gates.js";

const THRESHOLD_BOX = { symbol: "threshold", bubbles: [] };

export function schematicView(state) {
  const { circuit } = state;
  let [gates, drawn] = [[], []];

  function showPicture() {
    const { svg, signalOf } = state.sheet;
    const nodes = svg.querySelectorAll(".node.gate");
    gates = state.sheet.gates.map((gate, place) => ({
      ...gate,
      node: nodes[place],
      neurons: gate.neurons.map((name) => state.neuron(signalOf(name))),
      pins: gate.pins.map(signalOf),
    }));
    drawn = circuit.numbers;
    showNumbers();
  }

  /** What to draw in place of the gate as it came, or null if that is still right. */
  function replacement({ neurons, pins, symbol }) {
    const inputs = [...new Set(pins)];
    const tableWith = (numbers) => gateTable(circuit, numbers, neurons, inputs);
    const now = tableWith(state.numbers);
    const isEdited = neurons.flatMap(numberPlaces).some((place) => state.isEdited(place));
    if (!isEdited || (now && `${now}` === `${tableWith(state.original)}`)) return null;
    const found = now && symbolOf(now);
    const isTied = inputs.length < pins.length;
    if (!found || (isTied && found.symbol === "xor")) {
      return symbol === "threshold" ? null : THRESHOLD_BOX;
    }
    return {
      symbol: isTied && found.symbol === "buffer" ? "and" : found.symbol,
      bubbles: [...pins.map((pin) => found.bubbles[inputs.indexOf(pin)]), found.bubbles.at(-1)],
    };
  }

  function showSymbol(gate) {
    const { node, centre, set } = gate;
    const wanted = replacement(gate);
    node.querySelector(".symbol")?.remove();
    node.classList.toggle("replaced", wanted !== null);
    if (!wanted) return;
    const placed = {
      class: "symbol",
      "data-symbol": wanted.symbol,
      transform: `translate(${centre})`,
    };
    const symbol = node.appendChild(svgElement("g", placed));
    symbol.innerHTML = circuit.symbols[set][wanted.symbol];
    for (const [place, bubble] of symbol.querySelectorAll(".bubble").entries()) {
      if (!wanted.bubbles[place]) bubble.remove();
    }
  }

  /** Of a threshold gate. Two pins that are fed one signal have one weight between them. */
  function showWeights({ node, pins, neurons: [{ start, sources }] }) {
    for (const [pin, text] of node.querySelectorAll("text.weight").entries()) {
      const place = start + sources.indexOf(pins[pin]);
      writeText(text, pins.indexOf(pins[pin]) < pin ? "0" : state.numberText(place));
      text.setAttribute(
        "fill",
        `var(--${state.numbers[place].sign < 0 ? "negative" : "positive"})`,
      );
    }
  }

  function showNumbers() {
    const isStale = (place) => drawn[place] !== state.texts[place];
    for (const gate of gates.filter(({ neurons }) => neurons.flatMap(numberPlaces).some(isStale))) {
      showSymbol(gate);
      showWeights(gate);
    }
    drawn = [...state.texts];
  }

  function showRow() {
    const { svg, signalOf } = state.sheet;
    for (const wire of svg.querySelectorAll(".edge.wire")) {
      wire.classList.toggle("high", state.isHigh(signalOf(wire.dataset.signal)));
    }
    for (const { node, pins, neurons } of gates) {
      const signals = [...pins, neurons[0].signal];
      for (const [place, lead] of node.querySelectorAll(".lead").entries()) {
        lead.classList.toggle("high", state.isHigh(signals[place % signals.length]));
      }
    }
  }

  return { showPicture, showNumbers, showRow };
}
