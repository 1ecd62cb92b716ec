// The truth table, a page at a time. Real inputs stay at their sliders' values.

import { inputColumns, outputColumns } from "./columns.js";
import { element, find, onKeys, onPress } from "./elements.js";
import { numberOn, trace, withNumber } from "./evaluate.js";

const PAGE_ROWS = 64n;
const MOST_COMPARED_ROWS = 4096n;
const SLICE_MILLISECONDS = 4;

export function tableView(state) {
  const { circuit, switches } = state;
  find("#truth").hidden = switches.length === 0; // The bar of inputs and outputs shows one row.
  if (switches.length === 0) return {};
  const rowCount = 1n << BigInt(switches.length);
  const pageRows = rowCount < PAGE_ROWS ? rowCount : PAGE_ROWS;
  const [scroller, body, asBits] = [find("#rows"), find("#rows tbody"), find("#bits")];
  const currentRow = () => numberOn(circuit, state.inputs, switches);
  let [firstRow, inputs, outputs, counting] = [0n, [], [], 0];

  function showColumns() {
    inputs = inputColumns(state, !asBits.checked).filter(({ kind }) => kind !== "real");
    outputs = outputColumns(state, !asBits.checked);
    const headings = [...inputs, ...outputs].map(({ text }) =>
      element("th", { scope: "col" }, text),
    );
    headings[inputs.length]?.classList.add("first-output");
    find("#rows thead").replaceChildren(element("tr", {}, ...headings));
  }

  /** The outputs of a row as text, now and before any edit. Those that read alike are alike. */
  function compared(row, edited) {
    const values = withNumber(circuit, state.inputs, switches, row);
    const now = trace(circuit, state.numbers, values);
    const before = edited ? trace(circuit, state.original, values) : now;
    return { values, cells: outputs.map(({ read }) => [read(before), read(now)]) };
  }

  function line(row, edited) {
    const { values, cells } = compared(row, edited);
    const given = inputs.map(({ read }) => element("td", {}, read({ values })));
    const found = cells.map(([before, now]) =>
      before === now
        ? element("td", {}, now)
        : element("td", {}, element("del", {}, before), element("ins", {}, now)),
    );
    found[0]?.classList.add("first-output");
    const node = element("tr", differs(cells) ? { class: "differs" } : {}, ...given, ...found);
    onPress(node, () => state.setBits(switches, row));
    return node;
  }

  function showPage(start) {
    const isTurned = start !== firstRow;
    firstRow = start;
    const edited = state.hasEdits();
    for (let place = 0; place < pageRows; place++) {
      const [old, node] = [body.rows[place], line(start + BigInt(place), edited)];
      // An edit changes few rows, and the browser need not lay the others out again.
      if (!old) body.append(node);
      else if (isTurned || node.innerHTML !== old.innerHTML) old.replaceWith(node);
    }
    const [first, last, all] = [start + 1n, start + pageRows, rowCount].map(withCommas);
    find("#range").textContent = `${first}–${last} of ${all}`;
    find("#previous").disabled = start === 0n;
    find("#next").disabled = start + pageRows === rowCount;
    markRow();
    clearTimeout(counting);
    const onPage = body.querySelectorAll(".differs").length;
    if (!edited) find("#changes").textContent = "Click a row to light it.";
    else if (pageRows === rowCount) report(onPage, "");
    else if (rowCount > MOST_COMPARED_ROWS) report(onPage, " on this page");
    else counting = setTimeout(countFrom, 0, 0n, 0);
  }

  /** Compares the whole table in slices, so that a slider is never kept waiting. */
  function countFrom(start, counted) {
    const until = performance.now() + SLICE_MILLISECONDS;
    let [row, count] = [start, counted];
    for (; row < rowCount && performance.now() < until; row++) {
      if (differs(compared(row, true).cells)) count++;
    }
    if (row < rowCount) counting = setTimeout(countFrom, 0, row, count);
    else report(count, " of the whole table");
  }

  function report(count, where) {
    const subject = count > 1 ? `${withCommas(count)} rows` : count ? "1 row" : "No row";
    const verb = count > 1 ? "differ" : "differs";
    find("#changes").textContent = `${subject}${where} ${verb} from the original.`;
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

  /** The table follows the lit row when that moves, and otherwise keeps its place. */
  function showInputs() {
    const start = currentRow() - (currentRow() % pageRows);
    if (start !== firstRow) showPage(start);
    // scrollIntoView would move the whole page as well.
    const { offsetTop, offsetHeight } = markRow();
    const least = offsetTop + offsetHeight - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), offsetTop - offsetHeight);
  }

  const step = (by) => (event) => {
    const row = firstRow + BigInt(event.target.sectionRowIndex) + by;
    if (row < 0n || row >= rowCount) return;
    state.setBits(switches, row);
    markRow().focus();
  };
  onKeys(body, { ArrowUp: step(-1n), ArrowDown: step(1n) });
  find("#pager").hidden = pageRows === rowCount;
  find("#previous").addEventListener("click", () => showPage(firstRow - pageRows));
  find("#next").addEventListener("click", () => showPage(firstRow + pageRows));
  asBits.addEventListener("change", () => {
    showColumns();
    showPage(firstRow);
  });
  showColumns();
  asBits.parentElement.hidden = ![...inputs, ...outputs].some(({ isBus }) => isBus);

  return { showInputs, showNumbers: () => showPage(firstRow) };
}

function differs(cells) {
  return cells.some(([before, now]) => before !== now);
}

function withCommas(number) {
  return number.toLocaleString("en");
}
