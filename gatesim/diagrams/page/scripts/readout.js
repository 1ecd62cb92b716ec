// The bar that is always in view: the inputs to set, and beside them the outputs.

import { inputColumns, outputColumns } from "./columns.js";
import { button, element, find, onKeys } from "./elements.js";
import { checkedField, numberControl } from "./fields.js";

const MOST_BIT_BUTTONS = 16;

export function readoutView(state) {
  let refreshers = [];

  function showPorts() {
    const inputs = inputColumns(state, true).map((column) => inputControl(state, column));
    const outputs = outputColumns(state, true).map((column) => outputValue(state, column));
    find("#inputs").replaceChildren(...inputs.map(({ node }) => node));
    find("#outputs").replaceChildren(...outputs.map(({ node }) => node));
    refreshers = [...inputs, ...outputs].flatMap(({ refresh }) => refresh ?? []);
  }

  function showRow() {
    for (const refresh of refreshers) refresh();
  }

  return { showPorts, showRow };
}

function inputControl(state, column) {
  if (column.isBus) return busControl(state, column);
  const [signal] = column.signals;
  return column.kind === "real" ? realControl(state, signal) : bitButton(state, signal, true);
}

function bitButton(state, signal, named) {
  const { text, spoken } = state.circuit.signals[signal];
  const node = button({ class: "port", "aria-label": spoken }, "", () => state.toggle(signal));
  if (!named) node.title = text;
  const refresh = () => {
    const value = state.text(state.inputs[signal]);
    node.textContent = named ? `${text} = ${value}` : value;
    node.setAttribute("aria-pressed", state.isHigh(signal));
  };
  return { node, refresh };
}

/** A field that takes 9, 0b1001 or 0x9, and a button for each bit. */
function busControl(state, { text, signals, read }) {
  const count = 1n << BigInt(signals.length);
  const field = checkedField({
    label: text,
    isValid: (typed) => /^\s*(\d+|0b[01]+|0x[\da-f]+)\s*$/i.test(typed) && BigInt(typed) < count,
    advice: `Write a whole number from 0 to ${count - 1n}.`,
    change: (typed) => state.setBits(signals, BigInt(typed)),
  });
  const add = (step) => {
    state.setBits(signals, (BigInt(read(state.row)) + step + count) % count);
    field.value = read(state.row);
    field.setCustomValidity("");
  };
  onKeys(field, { ArrowUp: () => add(1n), ArrowDown: () => add(-1n) });
  field.style.width = `${Math.min(`${count}`.length, 24) + 3}ch`;
  field.dataset.signal = signals[0];
  const bits = (signals.length > MOST_BIT_BUTTONS ? [] : signals).map((signal) =>
    bitButton(state, signal, false),
  );
  const row = element("span", { class: "bits" }, ...bits.map(({ node }) => node));
  const refresh = () => {
    if (document.activeElement !== field) field.value = read(state.row);
    for (const bit of bits) bit.refresh();
  };
  const name = element("label", {}, `${text} = `, field);
  return { node: element("div", { class: "bus" }, name, row), refresh };
}

function realControl(state, signal) {
  const { signals, row, limits } = state.circuit;
  const { text, spoken, range = [-1, 1] } = signals[signal];
  const node = numberControl({
    label: spoken,
    text: state.inputTexts[signal],
    original: row[signal],
    range,
    limits,
    change: (typed) => state.setRealInput(signal, typed),
  });
  node.querySelector("[type=range]").dataset.signal = signal;
  node.prepend(element("span", { title: text }, text));
  return { node };
}

function outputValue(state, { text, signals, read, isBus, isClass }) {
  const value = element("strong");
  const sign = element("span");
  const node = element("output", { class: isClass ? "port class" : "port" }, text, sign, value);
  const refresh = () => {
    const shown = read(state.row);
    const isRounded = !isClass && shown.startsWith("≈");
    sign.textContent = isRounded ? " ≈ " : " = ";
    value.textContent = isRounded ? shown.slice(1) : shown;
    node.classList.toggle("high", !isBus && !isClass && state.isHigh(signals[0]));
  };
  return { node, refresh };
}
