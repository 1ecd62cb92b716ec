// The inputs and outputs, as the table and the bar above the diagram both list them.
// A column has a `text`, its `signals`, and `read`, which gives its value in a row as text.

import { classOf, LEVELS, numberOn } from "./evaluate.js";

export function inputColumns(state, asNumbers) {
  const { signals, row } = state.circuit;
  const ports = row.map((_, signal) => ({ ...signals[signal], signal }));
  return portColumns(state, ports, asNumbers);
}

/** The classes come first. */
export function outputColumns(state, asNumbers) {
  const { circuit } = state;
  const classes = circuit.classifiers.map((classifier) => ({
    ...classifier,
    isClass: true,
    read: (row) => classOf(circuit, classifier, row),
  }));
  return [...classes, ...portColumns(state, circuit.outputs, asNumbers)];
}

/** With `asNumbers`, a bus that is made of these ports stands in for its bits. */
function portColumns(state, ports, asNumbers) {
  const { circuit } = state;
  const given = new Set(ports.map(({ signal }) => signal));
  const isBit = (signal) => given.has(signal) && circuit.signals[signal].kind in LEVELS;
  const buses = circuit.buses
    .filter(({ signals }) => asNumbers && signals.every(isBit))
    .map((bus) => ({
      ...bus,
      isBus: true,
      read: (row) => `${numberOn(circuit, row.values, bus.signals)}`,
    }));
  const columns = ports.flatMap(({ signal, ...port }) => {
    const holders = buses.filter(({ signals }) => signals.includes(signal));
    const read = (row) => state.text(row.values[signal]);
    return holders.length ? holders : [{ ...port, signals: [signal], read }];
  });
  return [...new Set(columns)];
}
