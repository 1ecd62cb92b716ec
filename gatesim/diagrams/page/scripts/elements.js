// Making elements. Names and labels only ever go in as text.

const PATCH_EMS_PER_LETTER = 0.56; // Measuring a text would lay the whole page out again.

export function find(selector) {
  return document.querySelector(selector);
}

export function fill(node, attributes, ...children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, ...children);
}

export function svgElement(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, ...children);
}

export function button(attributes, text, action) {
  const node = element("button", { type: "button", ...attributes }, text);
  node.addEventListener("click", action);
  return node;
}

/** Makes any element work as a button does, by pointer and by keyboard. */
export function onPress(node, action) {
  node.addEventListener("click", action);
  node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  });
}

/** Calls the action that is given for a key, in place of what the browser would do. */
export function onKeys(node, actions) {
  node.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(actions, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key](event);
  });
}

/** Changes a text of the diagram, and the patch of paper that hides the lines under it. */
export function writeText(text, content) {
  if (text.textContent === content) return;
  text.textContent = content;
  if (!text.matches(".caption, .weight text")) return;
  const width = PATCH_EMS_PER_LETTER * text.getAttribute("font-size") * content.length + 4;
  fill(text.previousElementSibling, { x: text.getAttribute("x") - width / 2, width });
}
