// The truth table. Real inputs stay at their sliders' values; the first input is the top bit.

const MOST_UNPAGED_INPUTS = 10;
const PAGE_ROWS = 64n;

function tableView(state) {
  const { circuit } = state;
  const inputs = circuit.signals.slice(0, circuit.row.length);
  const switches = inputs.flatMap(({ kind }, signal) => (LEVELS[kind] ? [signal] : []));
  const rowCount = 1n << BigInt(switches.length);
  const pageRows = switches.length > MOST_UNPAGED_INPUTS ? PAGE_ROWS : rowCount;
  const [scroller, body] = [find("#rows"), find("#rows tbody")];
  let firstRow = -1n;

  const columnStyle = (column) => (column === inputs.length ? { class: "first-output" } : {});
  const headings = [...inputs, ...circuit.outputs, ...circuit.classifiers].map(({ text }, column) =>
    element("th", { scope: "col", ...columnStyle(column) }, text),
  );
  find("#rows thead").append(element("tr", {}, ...headings));
  find("#pager").hidden = pageRows === rowCount;
  find("#previous").addEventListener("click", () => showPage(firstRow - pageRows));
  find("#next").addEventListener("click", () => showPage(firstRow + pageRows));

  function inputsOf(row) {
    const values = [...state.inputs];
    switches.forEach((signal, place) => {
      const bit = (row >> BigInt(switches.length - 1 - place)) & 1n;
      values[signal] = LEVELS[inputs[signal].kind][bit];
    });
    return values;
  }

  function currentRow() {
    return switches.reduce((row, signal) => 2n * row + BigInt(state.inputs[signal].sign > 0), 0n);
  }

  /** Numbers, and then the names of classes. */
  function cellsOf(numbers, values) {
    const row = trace(circuit, numbers, values);
    return [
      ...values,
      ...circuit.outputs.map(({ signal }) => row.values[signal]),
      ...circuit.classifiers.map((classifier) => classOf(circuit, classifier, row)),
    ];
  }

  function cell(now, before, column) {
    const isClass = typeof now === "string";
    const text = (value) => (isClass ? value : state.text(value));
    const same = now === before || (!isClass && sameValue(now, before));
    const change = () => [element("del", {}, text(before)), element("ins", {}, text(now))];
    return element("td", columnStyle(column), ...(same ? [text(now)] : change()));
  }

  function line(row, edited) {
    const now = cellsOf(state.numbers, inputsOf(row));
    const before = edited ? cellsOf(state.original, inputsOf(row)) : now;
    const cells = now.map((value, column) => cell(value, before[column], column));
    const node = element("tr", {}, ...cells);
    node.classList.toggle("differs", node.querySelector("del") !== null);
    onPress(node, () => state.setInputs(inputsOf(row)));
    return node;
  }

  body.addEventListener("keydown", (event) => {
    const { previousSibling, nextSibling } = event.target;
    const target = { ArrowUp: previousSibling, ArrowDown: nextSibling }[event.key];
    if (!target) return;
    event.preventDefault();
    target.click();
    target.focus();
  });

  function showPage(start) {
    firstRow = start;
    const edited = state.numbers.some((_, place) => state.isEdited(place));
    const rows = Array.from({ length: Number(pageRows) }, (_, place) => start + BigInt(place));
    body.replaceChildren(...rows.map((row) => line(row, edited)));
    const count = (number) => number.toLocaleString("en");
    const range = `${count(start + 1n)}–${count(start + pageRows)} of ${count(rowCount)}`;
    find("#range").textContent = range;
    find("#previous").disabled = start === 0n;
    find("#next").disabled = start + pageRows === rowCount;
    const differing = body.querySelectorAll(".differs").length;
    const subject = differing > 1 ? `${differing} rows` : differing ? "1 row" : "No row";
    const where = pageRows < rowCount ? " on this page" : "";
    const summary = `${subject}${where} ${differing > 1 ? "differ" : "differs"} from the original.`;
    find("#changes").textContent = edited ? summary : "Click a row to light it.";
    markRow();
  }

  /** Only one row is a stop for the Tab key; the arrow keys reach the rest. */
  function markRow() {
    const current = body.children[Number(currentRow() - firstRow)];
    for (const node of body.children) {
      node.setAttribute("aria-current", node === current);
      node.tabIndex = node === (current ?? body.firstChild) ? 0 : -1;
    }
    return current;
  }

  function showRow() {
    const start = currentRow() - (currentRow() % pageRows);
    if (start !== firstRow) showPage(start);
    // scrollIntoView would move the whole page as well.
    const { offsetTop, offsetHeight } = markRow();
    const least = offsetTop + offsetHeight - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), offsetTop - offsetHeight);
  }

  return { showRow, showNumbers: () => firstRow >= 0n && showPage(firstRow) };
}
