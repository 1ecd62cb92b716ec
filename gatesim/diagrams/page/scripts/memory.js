// Keeping the reader's work through Back, Forward and reload. It lasts as long as the tab.

const MEMORY_KEY = `gatesim ${location.pathname}`;

export function remember(state) {
  const { signals, fingerprint } = state.circuit;
  const memory = {
    fingerprint,
    texts: state.texts,
    inputs: state.inputTexts.map((text, signal) => [signals[signal].name, text]),
    selected: signals[state.selected]?.name,
    place: state.place,
    theme: state.theme,
  };
  withStorage((storage) => storage.setItem(MEMORY_KEY, JSON.stringify(memory)));
}

/**
 * Starts the page as it was left. If the circuit has changed since, it starts afresh; but one that
 * is being watched loses only its edits, and keeps whatever else still has the same name.
 */
export function recall(state, watched) {
  const { view, fingerprint } = state.circuit;
  const memory = withStorage((storage) => JSON.parse(storage.getItem(MEMORY_KEY)));
  const same = memory?.fingerprint === fingerprint;
  if (!memory || !(same || watched)) return state.reset();
  const selected = state.positions.get(memory.selected);
  if (state.neuron(selected)) state.selected = selected;
  const pictureOf = ({ style, boxes }) => JSON.stringify([style, boxes]);
  if (!watched || pictureOf(memory.place) === pictureOf(view)) state.place = memory.place;
  if (memory.theme) state.setTheme(memory.theme);
  return state.reset(same ? memory.texts : undefined, state.inputsNamed(memory.inputs));
}

/** A browser may forbid storage, as it does in a sandboxed frame. The page then just forgets. */
function withStorage(action) {
  try {
    return action(sessionStorage);
  } catch {
    return null;
  }
}
