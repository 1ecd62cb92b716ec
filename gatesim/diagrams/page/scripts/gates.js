// Which standard gate some neurons compute, told from their truth table. The names and the choice
// of bubbles are those of the pictures, and a test holds them to that.

import { activate, hasThreshold, LEVELS, weightedSum, withNumber } from "./evaluate.js";

const MOST_GATE_INPUTS = 10;

/**
 * Whether the neurons' output is high on each row of the inputs, the first being the top bit.
 * Null if they are not a gate: too wide, not two-valued, or with outputs that disagree.
 */
export function gateTable(circuit, numbers, neurons, inputs) {
  const kindOf = (signal) => circuit.signals[signal].kind;
  const known = new Set([...inputs, ...neurons.map(({ signal }) => signal)]);
  const read = new Set(neurons.flatMap(({ sources }) => sources));
  const isLogic = inputs.every((signal) => kindOf(signal) in LEVELS);
  if (!isLogic || !neurons.every(({ signal }) => hasThreshold(kindOf(signal)))) return null;
  if (inputs.length > MOST_GATE_INPUTS || ![...read].every((s) => known.has(s))) return null;
  const ordered = [...neurons].sort((first, second) => first.signal - second.signal);
  const outputs = ordered.filter(({ signal }) => !read.has(signal));
  const rows = Array.from({ length: 2 ** inputs.length }, (_, row) => {
    const values = withNumber(circuit, [], inputs, BigInt(row));
    for (const neuron of ordered) {
      const total = weightedSum(neuron, numbers, values);
      values[neuron.signal] = activate(kindOf(neuron.signal), neuron.fireOnTie, total);
    }
    return new Set(outputs.map(({ signal }) => values[signal].sign > 0));
  });
  return rows.every((row) => row.size === 1) ? rows.map((row) => row.has(true)) : null;
}

/** The `symbol` of a table, and whether there are `bubbles` on each input and on the output. */
export function symbolOf(table) {
  const fanIn = Math.log2(table.length);
  const plain = Array(fanIn).fill(false);
  if (table.length === 2 && table[0] !== table[1]) {
    return { symbol: "buffer", bubbles: [false, table[0]] };
  }
  for (const level of fanIn > 1 ? [true, false] : []) {
    const row = table.indexOf(level);
    if (row < 0 || row !== table.lastIndexOf(level)) continue;
    // An AND is high on one row only, and an OR is low on one.
    const inverted = plain.map((_, place) => Boolean((row >> (fanIn - 1 - place)) & 1) !== level);
    const flip = inverted.every(Boolean); // De Morgan's law moves these to the output.
    return { symbol: level !== flip ? "and" : "or", bubbles: [...(flip ? plain : inverted), flip] };
  }
  const isParity = fanIn > 1 && table.every((high, row) => (high !== table[0]) === isOdd(row));
  return isParity ? { symbol: "xor", bubbles: [...plain, table[0]] } : null;
}

/** The caption of a neuron with this table, which is empty for most. */
export function gateName(table) {
  const half = Math.log2(table.length) / 2;
  const { symbol, bubbles = [] } = symbolOf(table) ?? {};
  const names = { buffer: ["BUF", "NOT"], and: ["AND", "NAND"], or: ["OR", "NOR"] }[symbol];
  if (names) return bubbles.slice(0, -1).includes(true) ? "" : names[Number(bubbles.at(-1))];
  return half > 1 && table.every((high, row) => high === countOnes(row) > half) ? "MAJ" : "";
}

function countOnes(row) {
  return row.toString(2).replaceAll("0", "").length;
}

function isOdd(row) {
  return countOnes(row) % 2 === 1;
}
