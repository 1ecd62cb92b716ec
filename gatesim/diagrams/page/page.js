// The state of the page, and the buttons that act on all of it. page.py describes the data.

class State {
  constructor(circuit) {
    this.circuit = circuit;
    this.original = circuit.numbers.map((text) => parseNumber(text));
    this.selected = (circuit.neurons.find((n) => n.sources.length) ?? circuit.neurons[0])?.signal;
    this.views = [figureView(this), tableView(this), neuronView(this)];
    this.reset();
  }

  reset() {
    this.texts = [...this.circuit.numbers];
    this.numbers = [...this.original];
    this.inputs = this.circuit.row.map((text) => parseNumber(text));
    showSliders(this);
    this.show("showFields", "showNumbers", "showRow");
  }

  /** Evaluates the row, and then has each view do those of the steps that it has. */
  show(...steps) {
    this.row = trace(this.circuit, this.numbers, this.inputs);
    for (const step of steps) for (const view of this.views) view[step]?.();
  }

  setInputs(inputs) {
    this.inputs = inputs;
    this.show("showRow");
  }

  toggle(signal) {
    const [low, high] = LEVELS[this.circuit.signals[signal].kind];
    this.inputs[signal] = this.inputs[signal].sign > 0 ? low : high;
    this.show("showRow");
  }

  setRealInput(signal, text) {
    this.inputs[signal] = parseNumber(text);
    this.show("showNumbers", "showRow");
  }

  setNumber(place, text) {
    this.texts[place] = text;
    this.numbers[place] = parseNumber(text);
    this.show("showNumbers", "showRow");
  }

  select(signal) {
    this.selected = signal;
    this.show("showFields", "showRow");
  }

  neuron(signal) {
    return this.circuit.neurons[signal - this.circuit.row.length];
  }

  isEdited(place) {
    const [now, before] = [this.numbers[place], this.original[place]];
    return now !== before && !sameValue(now, before);
  }

  showsThreshold(signal) {
    return this.circuit.biasInside && this.circuit.signals[signal].kind in LEVELS;
  }

  /** A sum that is compared with a threshold leaves the bias out. */
  shownSum(signal) {
    const sum = this.row.sums[signal];
    if (!this.showsThreshold(signal)) return sum;
    const neuron = this.neuron(signal);
    const total = weightedSum(neuron, this.numbers, this.row.values);
    const products = total.minus(this.numbers[biasPlace(neuron)]);
    return isFloat(sum) ? toFloat(products) : products;
  }

  text(value) {
    return numberText(value, this.circuit.digits);
  }

  /** A weight or bias. A fraction stays as it was written. */
  numberText(place, spell = (text) => text) {
    const text = spell(this.texts[place]);
    return /^(?=.*\/).{1,12}$/.test(text) ? withMinus(text) : this.text(parseNumber(text));
  }

  yaml() {
    const pieces = this.circuit.yaml;
    let text = pieces[0];
    for (let at = 1; at < pieces.length; at += 3) {
      const [sign, place, after] = pieces.slice(at, at + 3);
      const number = this.texts[Number(place)];
      text += (sign ? negatedText(number) : number) + after;
    }
    return text;
  }
}

function showSliders(state) {
  const { signals, row, limits } = state.circuit;
  find("#sliders").replaceChildren();
  row.forEach((text, signal) => {
    if (signals[signal].kind !== "real") return;
    const change = (typed) => state.setRealInput(signal, typed);
    const control = numberControl({ label: signals[signal].name, text, reach: 1, limits, change });
    control.dataset.place = signal;
    control.prepend(element("span", {}, signals[signal].text));
    find("#sliders").append(control);
  });
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  element("a", { href, download: `${name}.yaml` }).click();
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
}

const state = new State(JSON.parse(find("#circuit").textContent));
find("#reset").addEventListener("click", () => state.reset());
find("#download").addEventListener("click", () => download(state.circuit.name, state.yaml()));
find("#theme").addEventListener("click", switchTheme);
