// Making elements, and the field with a slider that every number is edited in. Names and labels
// only ever go in as text.

function find(selector) {
  return document.querySelector(selector);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** Makes any element work as a button does, by pointer and by keyboard. */
function onPress(node, action) {
  node.addEventListener("click", action);
  node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  });
}

/** The first of 1, 2, 5, 10, 20, ... that is at least `size`. */
function roundReach(size) {
  const power = 10 ** Math.floor(Math.log10(Math.min(Math.max(size, 1), 1e15)));
  return power * ([1, 2, 5].find((step) => step * power >= size) ?? 10);
}

/** `change` gets the text of each valid number, spelled so that a circuit file can hold it. */
function numberControl({ label, text, reach, limits, change }) {
  const field = element("input", { type: "text", "aria-label": label, autocomplete: "off" });
  const slider = element("input", { type: "range", "aria-label": `${label}, slider` });
  const slideTo = (number) => {
    const max = roundReach(Math.max(reach, Math.abs(toFloat(number))));
    const step = 10 ** Math.ceil(Math.log10(max)) / 100;
    Object.assign(slider, { min: -max, max, step }).value = toFloat(number);
  };
  field.value = text;
  slideTo(parseNumber(text));
  field.addEventListener("input", () => {
    const number = parseNumber(field.value, limits);
    field.setCustomValidity(number ? "" : "Write a number such as 2, -0.5, 1e-3 or 1/3.");
    if (!number) return;
    slideTo(number);
    change(field.value.replace(/[−–]/g, "-").replace(/^\s*\+|\s/g, ""));
  });
  field.addEventListener("change", () => field.reportValidity());
  slider.addEventListener("input", () => {
    field.value = slider.value;
    field.setCustomValidity("");
    change(slider.value);
  });
  return element("div", { class: "control" }, field, slider);
}
