// Under `gatesim watch`: showing the server's report, and reloading when it has a new page.

import { button, find } from "./elements.js";

export const isWatched = "edition" in document.body.dataset;

/** The server draws only the picture that is asked for, since it does so at every save. */
export function askForView(style, boxes) {
  location.search = new URLSearchParams([["style", style], ...boxes.map((box) => ["box", box])]);
}

/** `showRow` is given the inputs of a row on which `expect` fails. */
export function followNews(showRow) {
  let news = null;
  const show = ({ verdict, text = "", row }) => {
    const offer = row ? [button({}, "Show this row", () => showRow(row))] : [];
    Object.assign(find("#report"), { hidden: !text, className: verdict ?? "" });
    find("#report pre").textContent = text;
    find("#report .buttons").replaceChildren(...offer);
  };

  // A browser allows few connections to one server, so a tab that is out of sight gives its up.
  function listen() {
    news?.close();
    if (document.hidden) return;
    news = new EventSource("news");
    news.addEventListener("message", ({ data }) => {
      const report = JSON.parse(data);
      if (report.edition === document.body.dataset.edition) show(report);
      else location.reload();
    });
    news.addEventListener("error", () => show({ text: "gatesim watch is not running." }));
  }

  document.addEventListener("visibilitychange", listen);
  listen();
}
