// One row of a circuit, exactly. This follows engine/exact.py, and a test holds it to that.

import { Fraction, isFloat, ONE, toFloat, toFraction, ZERO } from "./numbers.js";

const MINUS_ONE = new Fraction(-1n);
export const LEVELS = {
  bit: [ZERO, ONE],
  step: [ZERO, ONE],
  argmax: [ZERO, ONE],
  bipolar: [MINUS_ONE, ONE],
  sign: [MINUS_ONE, ONE],
};

/** The value of every signal and the sum of every neuron, by position, given these `numbers`. */
export function trace(circuit, numbers, inputs) {
  const values = [...inputs];
  const sums = [];
  const totals = [];
  for (const neuron of circuit.neurons) {
    const { signal, sources, rivals } = neuron;
    const { kind } = circuit.signals[signal];
    const total = (totals[signal] = weightedSum(neuron, numbers, values));
    const inexact = sources.some((source) => isFloat(values[source]));
    sums[signal] = inexact ? toFloat(total) : total;
    if (rivals.length === 0) {
      const value = activate(kind, neuron.fireOnTie, total);
      values[signal] = inexact && !LEVELS[kind] ? toFloat(value) : value;
    } else if (signal === rivals.at(-1)) {
      const shares = { softmax, argmax }[kind](rivals.map((unit) => totals[unit]));
      for (const [place, unit] of rivals.entries()) values[unit] = shares[place];
    }
  }
  return { values, sums };
}

export function hasThreshold(kind) {
  return kind === "step" || kind === "sign";
}

export function biasPlace(neuron) {
  return neuron.start + neuron.sources.length;
}

/** Where a neuron's weights and bias are among the circuit's numbers. */
export function numberPlaces({ start, sources }) {
  return Array.from({ length: sources.length + 1 }, (_, offset) => start + offset);
}

export function weightedSum(neuron, numbers, values) {
  let total = numbers[biasPlace(neuron)];
  neuron.sources.forEach((source, place) => {
    const [weight, value] = [numbers[neuron.start + place], values[source]];
    if (value !== ZERO)
      total = total.plus(value === ONE ? weight : weight.times(toFraction(value)));
  });
  return total;
}

export function activate(kind, fireOnTie, total) {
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

function argmax(totals) {
  const winner = placeOfLargest(totals);
  return totals.map((_, place) => (place === winner ? ONE : ZERO));
}

/** Of equal values, the first wins. */
function placeOfLargest(values) {
  const exact = values.map(toFraction);
  const beats = (place, best) => exact[place].minus(exact[best]).sign > 0;
  return exact.reduce((best, _, place) => (beats(place, best) ? place : best), 0);
}

export function isHigh(kind, value) {
  return kind === "sigmoid" || kind === "softmax" ? value > 0.5 : toFraction(value).sign > 0;
}

/** The number that these signals spell, with the most significant bit first. */
export function numberOn(circuit, values, signals) {
  const bit = (signal) => BigInt(isHigh(circuit.signals[signal].kind, values[signal]));
  return signals.reduce((number, signal) => 2n * number + bit(signal), 0n);
}

/** The values, but with these two-valued signals set to spell a number. */
export function withNumber(circuit, values, signals, number) {
  const changed = [...values];
  signals.forEach((signal, place) => {
    const bit = (number >> BigInt(signals.length - 1 - place)) & 1n;
    changed[signal] = LEVELS[circuit.signals[signal].kind][bit];
  });
  return changed;
}

export function classOf(circuit, { signals, classes }, row) {
  const { kind } = circuit.signals[signals[0]];
  if (kind === "argmax") return classes[signals.findIndex((unit) => row.values[unit] === ONE)];
  if (kind !== "softmax") return classes[Number(isHigh(kind, row.values[signals[0]]))];
  return classes[placeOfLargest(signals.map((unit) => row.sums[unit]))];
}
