// One row of a circuit, exactly. This follows engine/exact.py, and a test holds it to that.

const MINUS_ONE = new Fraction(-1n);
const LEVELS = {
  bit: [ZERO, ONE],
  step: [ZERO, ONE],
  bipolar: [MINUS_ONE, ONE],
  sign: [MINUS_ONE, ONE],
};

/** The value of every signal and the sum of every neuron, by position, given these `numbers`. */
function trace(circuit, numbers, inputs) {
  const values = [...inputs];
  const sums = [];
  const totals = [];
  for (const neuron of circuit.neurons) {
    const { signal, sources, softmaxUnits } = neuron;
    const { kind } = circuit.signals[signal];
    const total = (totals[signal] = weightedSum(neuron, numbers, values));
    const inexact = sources.some((source) => isFloat(values[source]));
    sums[signal] = inexact ? toFloat(total) : total;
    if (kind !== "softmax") {
      const value = activate(kind, neuron.fireOnTie, total);
      values[signal] = inexact && !LEVELS[kind] ? toFloat(value) : value;
    } else if (signal === softmaxUnits.at(-1)) {
      const shares = softmax(softmaxUnits.map((unit) => totals[unit]));
      softmaxUnits.forEach((unit, place) => (values[unit] = shares[place]));
    }
  }
  return { values, sums };
}

function biasPlace(neuron) {
  return neuron.start + neuron.sources.length;
}

function weightedSum(neuron, numbers, values) {
  let total = numbers[biasPlace(neuron)];
  neuron.sources.forEach((source, place) => {
    if (values[source] === ZERO) return;
    total = total.plus(numbers[neuron.start + place].times(toFraction(values[source])));
  });
  return total;
}

function activate(kind, fireOnTie, total) {
  if (LEVELS[kind]) return LEVELS[kind][Number(total.sign > 0 || (total.sign === 0 && fireOnTie))];
  if (kind === "relu") return total.sign > 0 ? total : ZERO;
  if (kind === "tanh") return Math.tanh(toFloat(total));
  if (kind === "sigmoid") {
    const small = Math.exp(-Math.abs(toFloat(total)));
    return (total.sign >= 0 ? 1 : small) / (1 + small);
  }
  return total;
}

function softmax(totals) {
  const largest = totals[placeOfLargest(totals)];
  const powers = totals.map((total) => Math.exp(toFloat(total.minus(largest))));
  const whole = powers.reduce((sum, power) => sum + power);
  return powers.map((power) => power / whole);
}

/** Of equal values, the first wins. */
function placeOfLargest(values) {
  const exact = values.map(toFraction);
  const beats = (place, best) => exact[place].minus(exact[best]).sign > 0;
  return exact.reduce((best, _, place) => (beats(place, best) ? place : best), 0);
}

function isHigh(kind, value) {
  return kind === "sigmoid" || kind === "softmax" ? value > 0.5 : toFraction(value).sign > 0;
}

function classOf(circuit, { signals, classes }, row) {
  const { kind } = circuit.signals[signals[0]];
  if (kind !== "softmax") return classes[Number(isHigh(kind, row.values[signals[0]]))];
  return classes[placeOfLargest(signals.map((unit) => row.sums[unit]))];
}
