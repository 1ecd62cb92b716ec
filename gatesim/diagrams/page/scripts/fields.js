// The fields and sliders that numbers are edited in.

import { element, onKeys } from "./elements.js";
import { parseNumber, toFloat } from "./numbers.js";

/** The first of 1, 2, 5, 10, 20, ... that is at least `size`. */
export function roundReach(size) {
  const power = 10 ** Math.floor(Math.log10(Math.min(Math.max(size, 1), 1e15)));
  return power * ([1, 2, 5].find((step) => step * power >= size) ?? 10);
}

/**
 * A field that calls `change` with each valid text as it is typed. On the way to `0,7` that gives
 * 0, so an invalid text counts as what the field had before, and leaving it brings that back.
 */
export function checkedField({ label, isValid, advice, change }) {
  const field = element("input", { type: "text", "aria-label": label, autocomplete: "off" });
  let before = "";
  const undo = () => {
    field.value = before;
    field.setCustomValidity("");
    change(before);
  };
  field.addEventListener("focus", () => (before = field.value));
  field.addEventListener("input", () => {
    field.setCustomValidity(isValid(field.value) ? "" : advice);
    change(field.validity.valid ? field.value : before);
  });
  field.addEventListener("blur", () => field.validity.valid || undo());
  onKeys(field, { Enter: () => field.reportValidity() && (before = field.value), Escape: undo });
  return field;
}

/** A field with a slider. `change` gets each number spelled so that a circuit file can hold it. */
export function numberControl({ label, text, original, range, limits, change }) {
  const field = checkedField({
    label,
    isValid: (typed) => parseNumber(typed, limits) !== null,
    advice: "Write a number such as 2, -0.5, 1e-3 or 1/3.",
    change: (typed) => {
      slider.show(typed);
      change(typed.replace(/[−–]/g, "-").replace(/^\s*\+|\s/g, ""));
    },
  });
  const slider = numberSlider(`${label}, slider`, original, range, (stop) => {
    field.value = stop;
    change(stop);
  });
  field.value = text;
  slider.show(text);
  return element("div", { class: "control" }, field, slider.input);
}

/** It stops at round numbers, at its ends and at `original`, so an edit can always be undone. */
function numberSlider(label, original, range, change) {
  const input = element("input", { type: "range", step: "any", "aria-label": label });
  const floatOf = (text) => toFloat(parseNumber(text));
  let [low, high] = range;
  let value = 0;

  /** A number beyond the ends widens the slider. */
  function show(text) {
    value = floatOf(text);
    low = value < range[0] ? Math.max(value - roundReach(range[0] - value), -1e300) : range[0];
    high = value > range[1] ? Math.min(value + roundReach(value - range[1]), 1e300) : range[1];
    Object.assign(input, { min: low, max: high, value });
  }

  /** Of the stops near `target` that are allowed, go to the nearest. */
  function slideTo(target, allowed = () => true) {
    const step = Math.min(10 ** Math.ceil(Math.log10((high - low) / 2)) / 100, 1);
    const round = [-1, 0, 1].map((offset) => (Math.round(target / step) + offset) * step);
    const stops = [original, ...[low, high, ...round].map((n) => `${Number(n.toPrecision(15))}`)];
    const distance = (stop) => Math.abs(floatOf(stop) - target);
    const [nearest] = stops
      .filter((stop) => low <= floatOf(stop) && floatOf(stop) <= high && allowed(floatOf(stop)))
      .sort((first, second) => distance(first) - distance(second));
    if (nearest === undefined) return;
    input.value = value = floatOf(nearest);
    change(nearest);
  }

  const up = () => slideTo(value, (stop) => stop > value);
  const down = () => slideTo(value, (stop) => stop < value);
  onKeys(input, { ArrowUp: up, ArrowRight: up, ArrowDown: down, ArrowLeft: down });
  input.addEventListener("input", () => slideTo(input.valueAsNumber));
  return { input, show };
}
