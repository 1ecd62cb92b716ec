// Starting the page, and the buttons that act on all of it.

import { element, find } from "./elements.js";
import { figureView } from "./figure.js";
import { recall, remember } from "./memory.js";
import { neuronView } from "./neuron.js";
import { readoutView } from "./readout.js";
import { schematicView } from "./schematic.js";
import { sheetView } from "./sheets.js";
import { State } from "./state.js";
import { tableView } from "./table.js";
import { followNews, isWatched } from "./watch.js";
import { weightsView } from "./weights.js";
import { zoomView } from "./zoom.js";

const VIEWS = [
  readoutView,
  tableView,
  neuronView,
  sheetView,
  figureView,
  weightsView,
  schematicView,
  zoomView,
];

function start(circuit) {
  find("main").hidden = find("#actions").hidden = false;
  const state = new State(circuit, VIEWS);
  recall(state, isWatched);
  addEventListener("pagehide", () => remember(state));
  find("#reset").addEventListener("click", () => state.reset());
  find("#download").hidden = !circuit.editable;
  find("#download").addEventListener("click", () => download(circuit.name, state.yaml()));
  find("#theme").hidden = document.documentElement.dataset.theme === "print";
  find("#theme").addEventListener("click", () => state.setTheme(isDark() ? "light" : "dark"));
  return state;
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  element("a", { href, download: `${name}.yaml` }).click();
}

function isDark() {
  return getComputedStyle(document.documentElement).colorScheme === "dark";
}

const circuitData = JSON.parse(find("#circuit").textContent);
const state = circuitData && start(circuitData);
if (isWatched) followNews((row) => state.reset(state.texts, state.inputsNamed(row)));
