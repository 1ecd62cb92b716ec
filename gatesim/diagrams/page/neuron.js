// The selected neuron: its numbers to edit, its arithmetic on this row, and its line.

function neuronView(state) {
  const { circuit } = state;
  const [choice, body] = [find("#choice"), find("#working tbody")];
  find("#neuron").hidden = circuit.neurons.length === 0;
  for (const { signal } of circuit.neurons) {
    choice.append(element("option", { value: signal }, circuit.signals[signal].text));
  }
  choice.addEventListener("change", () => state.select(Number(choice.value)));

  /** Makes the fields anew, so it is not for while someone types in one. */
  function showFields() {
    const neuron = state.neuron(state.selected);
    if (!neuron) return;
    const numbers = state.original.slice(neuron.start, biasPlace(neuron) + 1);
    const reach = 2 * numbers.reduce((most, n) => Math.max(most, Math.abs(toFloat(n))), 0);
    const line = (heading, label, place, spell = (text) => text) => {
      const change = (text) => state.setNumber(place, spell(text));
      const text = spell(state.texts[place]);
      const control = numberControl({ label, text, reach, limits: circuit.limits, change });
      const cells = [element("td", {}, control), element("td"), element("td")];
      return element("tr", {}, element("th", { scope: "row" }, heading), ...cells);
    };
    const weights = neuron.sources.map((source, place) => {
      const { name, text } = circuit.signals[source];
      return line(text, `weight of ${name}`, neuron.start + place);
    });
    const last = state.showsThreshold(neuron.signal)
      ? line("threshold", "threshold", biasPlace(neuron), negatedText)
      : line("bias", "bias", biasPlace(neuron));
    body.replaceChildren(...weights, last);
    choice.value = neuron.signal;
  }

  function showRow() {
    const neuron = state.neuron(state.selected);
    if (!neuron) return;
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
    find("#plane").hidden = neuron.sources.length !== 2;
    if (neuron.sources.length === 2) drawPlane(state, neuron);
  }

  return { showFields, showRow };
}

function verdict(state, neuron) {
  const { signal } = neuron;
  const { text, kind } = state.circuit.signals[signal];
  const sum = state.text(state.shownSum(signal));
  const result = equation(text, state.text(state.row.values[signal]));
  if (!LEVELS[kind]) return `The activation is ${kind}, so ${result}.`;
  const limit = state.showsThreshold(signal) ? state.numberText(biasPlace(neuron), negatedText) : 0;
  const { sign } = weightedSum(neuron, state.numbers, state.row.values);
  if (sign) return `${sum} is ${sign > 0 ? "above" : "below"} ${limit}, so ${result}.`;
  const rule = neuron.fireOnTie ? "fires" : "does not fire";
  return `The sum is exactly ${limit}, and this neuron ${rule} on a tie, so ${result}.`;
}
