// Which picture is shown: the style, and the box that the reader has gone into.

import { button, element, find } from "./elements.js";

/**
 * Every use of a sub-circuit shares one sheet, which has the sub-circuit's own names.
 * `signalOf` gives the signal that such a name means in the use that the reader has entered.
 */
function enteredSheet(state) {
  const { sheets } = state.circuit;
  const path = [];
  let [sheet, signalOf] = [sheets[0], (name) => state.positions.get(name)];
  for (const name of state.place.boxes) {
    const box = sheet.boxes.find((each) => each.name === name);
    const [outer, ports] = [signalOf, new Map(box.inputs)];
    signalOf = (inner) => outer(ports.get(inner) ?? `${name}.${inner}`);
    sheet = sheets[box.sheet];
    path.push(box);
  }
  return { ...sheet, signalOf, path };
}

/** Puts a fresh copy of the picture on the page, and its details in `state.sheet`. */
export function sheetView(state) {
  const { name, styles, editable } = state.circuit;
  const pictures = [...find("#pictures").children];
  find("#pictures").remove();
  const switches = styles.map((style) => button({}, style, () => state.goTo({ style })));
  find("#styles").append(...(styles.length > 1 ? switches : []));

  function trail({ path }) {
    const names = path.map((box) => box.name);
    const steps = [name, ...path.map((box) => box.title)];
    const back = (text, depth) =>
      button({}, text, () => state.goTo({ boxes: names.slice(0, depth) }));
    const links = steps.slice(0, -1).flatMap((text, depth) => [back(text, depth), " › "]);
    return [...links, element("strong", {}, steps.at(-1))];
  }

  function hint({ boxes }) {
    const neuron = editable ? ", or a neuron to edit it" : "";
    return [boxes.length ? "Click a box to look inside." : `Click an input to change it${neuron}.`];
  }

  function showPicture() {
    const sheet = enteredSheet(state);
    const drawing = sheet.drawings[state.place.style];
    const svg = pictures[drawing.picture].cloneNode(true);
    svg.setAttribute("role", "group");
    state.sheet = { ...sheet, ...drawing, svg };
    find("#picture").replaceChildren(svg);
    find("#trail").replaceChildren(...(sheet.path.length ? trail(sheet) : hint(sheet)));
    for (const node of switches) {
      node.setAttribute("aria-pressed", node.textContent === state.place.style);
    }
  }

  return { showPicture };
}
