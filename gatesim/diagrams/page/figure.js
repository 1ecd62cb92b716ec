// The diagram. It arrives drawn; this lights it, and keeps its numbers up to date.

const MOST_GATE_INPUTS = 10;

function figureView(state) {
  const { circuit } = state;
  const svg = find("#picture svg");
  const all = (selector) => [...svg.querySelectorAll(selector)];
  const places = new Map(circuit.signals.map(({ name }, place) => [name, place]));
  const signalOf = (group) => places.get(group.dataset.signal);
  const neuronOf = (group) => state.neuron(places.get(group.dataset.neuron));

  // Fill the card, but scroll rather than shrink the text past reading.
  const { width, height } = svg.viewBox.baseVal;
  const fitting = `min(100%, max(${(44 * width) / height}vh, ${width}px))`;
  svg.style.width = `clamp(${0.7 * width}px, ${fitting}, ${1.8 * width}px)`;
  svg.setAttribute("role", "group");

  for (const node of all(".input, .neuron")) {
    const signal = signalOf(node);
    const { name, kind } = circuit.signals[signal];
    const isSwitch = kind === "bit" || kind === "bipolar";
    fill(node, { tabindex: 0, role: isSwitch ? "switch" : "button", "aria-label": name }, []);
    onPress(node, () => {
      if (isSwitch) state.toggle(signal);
      else if (kind === "real") find(`#sliders [data-place="${signal}"] [type=range]`).focus();
      else state.select(signal);
    });
  }
  for (const label of all(".weight")) {
    label.addEventListener("click", () => state.select(neuronOf(label).signal));
  }

  function write(text, content) {
    if (text.textContent === content) return;
    text.textContent = content;
    if (!text.matches(".caption, .weight text")) return;
    const patch = text.previousElementSibling; // The paper that hides the lines under the text.
    const length = text.getComputedTextLength() + 7;
    fill(patch, { x: text.getAttribute("x") - length / 2, width: length }, []);
  }

  function writeValue(text, signal) {
    const name = text.textContent.replace(/ [=≈] \S+$/, "");
    write(text, equation(name, state.text(state.row.values[signal])));
  }

  function showRow() {
    const { values } = state.row;
    for (const node of all(".node[data-signal]")) {
      const signal = signalOf(node);
      const high = isHigh(circuit.signals[signal].kind, values[signal]);
      node.classList.toggle("lit", high);
      if (node.matches("[role=switch]")) node.setAttribute("aria-checked", high);
      if (node.matches(".neuron")) {
        const sum = equation("Σ", state.text(state.shownSum(signal)));
        write(node.querySelector(".caption"), `${sum} → ${state.text(values[signal])}`);
        node.classList.toggle("selected", signal === state.selected);
      } else {
        writeValue(node.querySelector("text:last-of-type"), signal);
      }
    }
    all(".port").forEach((port, place) => writeValue(port, circuit.ports[place]));
    for (const edge of all(".edge[data-signal]")) {
      edge.classList.toggle("idle", toFraction(values[signalOf(edge)]).sign === 0);
    }
  }

  // Widths keep their first scale, so that one edit does not seem to change every weight.
  const weighted = all("[data-neuron]").map((group) => {
    const neuron = neuronOf(group);
    const source = neuron.sources.indexOf(signalOf(group));
    return { group, place: source < 0 ? biasPlace(neuron) : neuron.start + source };
  });
  const sizeOf = (number) => Math.abs(toFloat(number));
  const largest = weighted.reduce((most, w) => Math.max(most, sizeOf(state.original[w.place])), 0);
  const shownTexts = [...circuit.numbers];

  function showWeight(group, place) {
    const weight = state.numbers[place];
    const colour = `var(--${["negative", "quiet", "positive"][weight.sign + 1]})`;
    const [thinnest, thickest] = circuit.widths;
    const share = Math.min(sizeOf(weight) / (largest || 1), 1.5) || 0;
    const stroke = { stroke: colour, "stroke-width": thinnest + (thickest - thinnest) * share };
    const title = group.querySelector("title");
    title.textContent = title.textContent.replace(/\S+$/, withMinus(state.texts[place]));
    group.classList.toggle("edited", state.isEdited(place));
    for (const path of group.querySelectorAll("path")) fill(path, stroke, []);
    for (const mark of group.querySelectorAll("polygon, text")) mark.setAttribute("fill", colour);
    for (const text of group.querySelectorAll("text")) write(text, state.numberText(place));
  }

  function showNeuron(node) {
    const neuron = state.neuron(signalOf(node));
    const [gate, rule] = [node.querySelector(".gate"), node.querySelector(".rule")];
    if (gate) gate.style.visibility = keepsItsFunction(state, neuron) ? "" : "hidden";
    const place = biasPlace(neuron);
    if (shownTexts[place] === state.texts[place]) return;
    node.querySelector("title").textContent = node.dataset.signal;
    if (!rule) return;
    const threshold = `${neuron.fireOnTie ? "≥" : ">"} ${state.numberText(place, negatedText)}`;
    const hasThreshold = state.showsThreshold(neuron.signal);
    write(rule, hasThreshold ? threshold : equation("b", state.numberText(place)));
  }

  function showNumbers() {
    for (const { group, place } of weighted) {
      if (shownTexts[place] !== state.texts[place]) showWeight(group, place);
    }
    all(".neuron").forEach(showNeuron);
    state.texts.forEach((text, place) => (shownTexts[place] = text));
  }

  return { showRow, showNumbers };
}

/** Whether a gate is still the same. An edited one that is too wide to try is taken not to be. */
function keepsItsFunction(state, neuron) {
  const { signals } = state.circuit;
  const { sources, start, fireOnTie } = neuron;
  if (![...sources, null].some((_, place) => state.isEdited(start + place))) return true;
  if (sources.length > MOST_GATE_INPUTS) return false;
  return Array.from({ length: 2 ** sources.length }).every((_, row) => {
    const values = [];
    sources.forEach((source, bit) => {
      values[source] = LEVELS[signals[source].kind][(row >> bit) & 1];
    });
    const fires = (numbers) => activate("step", fireOnTie, weightedSum(neuron, numbers, values));
    return fires(state.numbers) === fires(state.original);
  });
}
