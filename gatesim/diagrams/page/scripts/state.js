// What the reader has set, and the views that show it. data.py describes `circuit`.

import {
  biasPlace,
  hasThreshold,
  isHigh,
  LEVELS,
  trace,
  weightedSum,
  withNumber,
} from "./evaluate.js";
import {
  isFloat,
  negatedText,
  numberText,
  parseNumber,
  sameValue,
  toFloat,
  withMinus,
} from "./numbers.js";
import { askForView, isWatched } from "./watch.js";

const EVERY_STEP = ["showPicture", "showPorts", "showFields", "showNumbers", "showInputs"];

export class State {
  constructor(circuit, views) {
    this.circuit = circuit;
    this.positions = new Map(circuit.signals.map(({ name }, signal) => [name, signal]));
    const isSwitch = (signal) => circuit.signals[signal].kind in LEVELS;
    this.switches = [...circuit.row.keys()].filter(isSwitch);
    this.original = circuit.numbers.map((text) => parseNumber(text));
    this.selected = (circuit.neurons.find((n) => n.sources.length) ?? circuit.neurons[0])?.signal;
    /** Where the reader is: a style, the boxes that were entered, and any zooming and panning. */
    this.place = { ...circuit.view };
    this.views = views.map((view) => view(this));
  }

  /** Starts afresh from these weights and inputs, which are text. */
  reset(texts = this.circuit.numbers, inputTexts = this.circuit.row) {
    this.texts = [...texts];
    this.numbers = texts.map((text, place) =>
      text === this.circuit.numbers[place] ? this.original[place] : parseNumber(text),
    );
    this.inputTexts = [...inputTexts];
    this.inputs = inputTexts.map((text, signal) => {
      const [value, levels] = [parseNumber(text), LEVELS[this.circuit.signals[signal].kind]];
      return levels ? levels[Number(value.sign > 0)] : value;
    });
    this.show(...EVERY_STEP);
  }

  /** The inputs' texts, from pairs of a name and a text. The rest are as the page opens. */
  inputsNamed(pairs) {
    const given = new Map(pairs);
    return this.circuit.row.map(
      (text, signal) => given.get(this.circuit.signals[signal].name) ?? text,
    );
  }

  /** Evaluates the row, and has each view do those of the steps that it has, and then `showRow`. */
  show(...steps) {
    this.row = trace(this.circuit, this.numbers, this.inputs);
    for (const step of [...steps, "showRow"]) for (const view of this.views) view[step]?.();
  }

  /** Sets two-valued inputs to the bits of a number. */
  setBits(signals, number) {
    this.inputs = withNumber(this.circuit, this.inputs, signals, number);
    for (const signal of signals) this.inputTexts[signal] = `${this.inputs[signal].sign}`;
    this.show("showInputs");
  }

  toggle(signal) {
    this.setBits([signal], BigInt(!this.isHigh(signal)));
  }

  setRealInput(signal, text) {
    this.inputTexts[signal] = text;
    this.inputs[signal] = parseNumber(text);
    this.show("showNumbers");
  }

  setNumber(place, text) {
    this.texts[place] = text;
    this.numbers[place] = parseNumber(text);
    this.show("showNumbers");
  }

  select(signal) {
    this.selected = signal;
    this.show("showFields", "showEditor");
  }

  goTo({ style = this.place.style, boxes = this.place.boxes }) {
    if (isWatched) {
      askForView(style, boxes);
    } else {
      this.place = { style, boxes };
      this.show("showPicture");
    }
  }

  setTheme(theme) {
    document.documentElement.dataset.theme = this.theme = theme;
  }

  neuron(signal) {
    return this.circuit.neurons[signal - this.circuit.row.length];
  }

  isHigh(signal) {
    return isHigh(this.circuit.signals[signal].kind, this.row.values[signal]);
  }

  isEdited(place) {
    const [now, before] = [this.numbers[place], this.original[place]];
    return now !== before && !sameValue(now, before);
  }

  hasEdits() {
    return this.numbers.some((_, place) => this.isEdited(place));
  }

  showsThreshold(signal) {
    return this.circuit.biasInside && hasThreshold(this.circuit.signals[signal].kind);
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
