// @ts-check
"use strict";

/**
 * @typedef {{class: string, outcome: string, diagnosis: string, maze: string, grid: string,
 *   suspects: string[], replay: object}} Loss
 * @typedef {{name: string, points: number, z_star?: number, same_as?: string, error?: string,
 *   cells: [name: string, points: number, outcome: string][], losses: Loss[]}} Row
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} [text]
 */
function append(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

/** @type {{frame: string, title: string, classes: string[], rows: Row[], caveats: string[]}} */
const sheet = JSON.parse(element("class").textContent ?? "");

/**
 * @param {Loss} loss
 * @param {string} id
 */
function showLoss(loss, id) {
  const details = /** @type {HTMLDetailsElement} */ (append(element("losses"), "details"));
  details.id = id;
  append(details, "summary", `${loss.class}: ${loss.outcome}. ${loss.diagnosis}`);
  append(details, "pre", `The smallest failing maze found\n${loss.maze}`);
  append(details, "pre", `The grid at the end\n\n${loss.grid}`);
  if (loss.suspects.length > 0) {
    append(details, "p", "The suspect lines, the likeliest first:");
    const list = append(details, "ol");
    for (const line of loss.suspects) append(list, "li", line);
  }
  // A replay is made when it is first opened, since a class has hundreds.
  const play = () => {
    const frame = /** @type {HTMLIFrameElement} */ (append(details, "iframe"));
    frame.title = "Replay";
    frame.srcdoc = sheet.frame.replace("/*DATA*/", () => JSON.stringify(loss.replay).replaceAll("<", "\\u003c"));
  };
  details.addEventListener("toggle", play, { once: true });
  return details;
}

element("title").textContent += sheet.title ? `: ${sheet.title}` : "";
for (const name of ["File", "Z*", ...sheet.classes, "Total"]) append(element("heading"), "th", name);
for (const caveat of sheet.caveats) append(element("caveats"), "p", caveat);

sheet.rows.forEach((row, number) => {
  const line = append(element("marks"), "tr");
  append(line, "td", row.same_as ? `${row.name} (same table as ${row.same_as})` : row.name);
  append(line, "td", String(row.z_star ?? ""));
  if (row.error) {
    const cause = /** @type {HTMLTableCellElement} */ (append(line, "td"));
    const details = append(cause, "details");
    append(details, "summary", row.error.includes("compile error") ? "does not compile" : "gives no table");
    append(details, "pre", row.error);
    cause.colSpan = sheet.classes.length;
    cause.className = "lost";
  }
  if (row.losses.length > 0) append(element("losses"), "h2", row.name);
  for (const [name, points, outcome] of row.cells) {
    const cell = append(line, "td");
    cell.className = ["pass", "partial", "no-test"].includes(outcome) ? outcome : "lost";
    const loss = row.losses.find((lost) => lost.class === name);
    const label = append(cell, loss ? "a" : "span", `${points} `);
    append(label, "span", outcome).className = "wide";
    if (loss) {
      const details = showLoss(loss, `loss-${number}-${name}`);
      label.setAttribute("href", `#${details.id}`);
      label.addEventListener("click", () => (details.open = true));
    }
  }
  append(line, "td", String(row.points));
});
