// @ts-check
"use strict";

/**
 * A step is a byte, `action << 5 | colour`, and `steps` holds them in base 64.
 * @typedef {{title: string, steps: string, outcome: string, cause: string, loop: {step: number, period: number} | null,
 *   arrows: (number | null)[], rules: Record<string, string>}} Recording
 * @typedef {{grid: Int8Array, at: number}} State
 */

const ACTIONS = ["stay", "go W", "go S", "go E", "go N", "stop"];
const GLYPHS = "←↓→↑";
/** The grid has a border of edge cells, so every cell has four neighbours. */
const STRIDE = 17;
const MOVES = [0, -1, STRIDE, 1, -STRIDE, 0];
/** A copy of the state is kept this often, so any step is quick to reach. */
const KEYFRAME = 1024;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} [text]
 */
function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

/** @type {{task: string, free: boolean[][], start: [number, number], runs: Recording[], edit: string[]}} */
const data = JSON.parse(byId("data").textContent ?? "");

/** @param {number} number */
const written = (number) => number.toLocaleString("en");
/** @param {number} number */
const stepCount = (number) => `${written(number)} step${number === 1 ? "" : "s"}`;
/** @param {number | undefined} step */
const instruction = (step) => (step === undefined ? "no instruction" : `paint ${step & 31}, ${ACTIONS[step >> 5]}`);

class Panel {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.steps = Uint8Array.from(atob(recording.steps), (letter) => letter.charCodeAt(0));
    const section = add(byId("runs"), "section");
    add(section, "h2", recording.title);
    const mark = recording.outcome === "pass" ? "✓" : "✗";
    const { outcome, cause, loop } = recording;
    const end = loop ? `: loops from step ${written(loop.step)}, every ${stepCount(loop.period)}` : ` (${cause}) after ${stepCount(this.steps.length)}`;
    add(section, "p", `${mark} ${outcome}${end}`);
    const stage = add(section, "div");
    stage.className = "stage";
    const board = add(stage, "div");
    board.className = "grid";
    const state = { grid: new Int8Array(STRIDE * STRIDE).fill(-2), at: (data.start[0] + 1) * STRIDE + data.start[1] + 1 };
    this.cells = data.free.flatMap((row, r) =>
      row.map((free, c) => {
        const index = (r + 1) * STRIDE + c + 1;
        state.grid[index] = free ? 0 : -1;
        return { index, element: add(board, "div") };
      }),
    );
    this.list = add(stage, "dl");
    this.facts = ["View", "Next", "Rule"].map((name) => (add(this.list, "dt", name), add(this.list, "dd")));
    /** @type {State[]} */
    this.keyframes = [];
    for (let step = 0; step <= this.steps.length; step += KEYFRAME) {
      this.keyframes.push({ grid: state.grid.slice(), at: state.at });
      this.advance(state, step, step + KEYFRAME);
    }
  }

  /**
   * @param {State} state
   * @param {number} from
   * @param {number} to
   */
  advance(state, from, to) {
    for (const step of this.steps.subarray(from, to)) {
      state.grid[state.at] = step & 31;
      const target = state.at + MOVES[step >> 5];
      if (state.grid[target] >= 0) state.at = target;
    }
  }

  /**
   * Draws the state after so many steps, and returns what the robot then sees.
   * @param {number} wanted
   */
  show(wanted) {
    const taken = Math.min(wanted, this.steps.length);
    const frame = Math.floor(taken / KEYFRAME);
    const state = { grid: this.keyframes[frame].grid.slice(), at: this.keyframes[frame].at };
    this.advance(state, frame * KEYFRAME, taken);
    for (const { index, element } of this.cells) {
      const value = state.grid[index];
      const arrow = this.recording.arrows[value] ?? null;
      element.className = `cell${value < 0 ? " wall" : value === 1 ? " path" : ""}${index === state.at ? " robot" : ""}`;
      element.style.background = value > 1 ? `hsl(${(value * 67) % 360} 65% var(--tint))` : "";
      element.textContent = value > 0 ? `${value}${arrow === null ? "" : GLYPHS[arrow]}` : "";
    }
    const view = MOVES.slice(0, 5).map((move) => state.grid[state.at + move]);
    const seen = ["own", "W", "S", "E", "N"].map((name, place) => `${name}\u00a0${view[place]}`).join(", ");
    const { loop, cause, rules } = this.recording;
    const ended = taken === this.steps.length;
    const end = loop ? `and so on for ever, from step ${written(loop.step)} again` : `the run has ended: ${cause}`;
    this.facts[0].textContent = seen;
    this.facts[1].textContent = ended ? end : instruction(this.steps[taken]);
    this.facts[2].textContent = ended ? "" : (rules[view.join(" ")] ?? "");
    return seen;
  }
}

const panels = data.runs.map((recording) => new Panel(recording));
const total = Math.max(...panels.map((panel) => panel.steps.length));
const failing = panels.find((panel) => panel.recording.outcome !== "pass");
let parting = 0;
while (parting < total && panels.every((panel) => panel.steps[parting] === panels[0].steps[parting])) parting++;
let position = 0;
let playing = false;
let lastFrame = 0;

/** @param {number} wanted */
function seek(wanted) {
  position = Math.max(0, Math.min(total, wanted || 0));
  const taken = Math.floor(position);
  for (const panel of panels) {
    panel.show(taken);
    panel.list.classList.toggle("differs", taken === parting && parting < total);
  }
  byId("scrub").value = String(taken);
  byId("count").textContent = `${written(taken)} of ${stepCount(total)}`;
}

/** @param {boolean} wanted */
function play(wanted) {
  if (wanted && position >= total) seek(0);
  playing = wanted;
  byId("play").textContent = playing ? "Pause" : "Play";
}

/** @param {number} now */
function tick(now) {
  if (playing) seek(position + (Math.min(now - lastFrame, 100) / 1000) * Number(byId("speed").value));
  if (playing && position >= total) play(false);
  lastFrame = now;
  requestAnimationFrame(tick);
}

/** @param {number} wanted */
function jump(wanted) {
  play(false);
  seek(Math.floor(wanted));
}

/** @type {[id: string, key: string, action: (stride: number) => void][]} */
const controls = [
  ["first", "home", () => jump(0)],
  ["back", "arrowleft", (stride) => jump(position - stride)],
  ["play", " ", () => play(!playing)],
  ["next", "arrowright", (stride) => jump(position + stride)],
  ["last", "end", () => jump(total)],
  // An invalid move is shown before it is made, with its view and its rule.
  ["failure", "f", () => failing && jump(failing.steps.length - Number(failing.recording.outcome === "invalid-move"))],
  ["parting", "d", () => parting < total && jump(parting)],
];
for (const [id, , action] of controls) byId(id).addEventListener("click", () => action(1));
document.addEventListener("keydown", (event) => {
  const control = controls.find(([, key]) => key === event.key.toLowerCase());
  if (!control || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  control[2](event.shiftKey ? 100 : 1);
});
byId("scrub").max = String(total);
byId("scrub").addEventListener("input", () => jump(Number(byId("scrub").value)));
byId("failure").hidden = !failing;
byId("parting").hidden = parting === total;
byId("title").textContent += data.task ? `: ${data.task}` : "";
if (parting < total) {
  const [before, after] = panels.map((panel) => instruction(panel.steps[parting]));
  const seen = panels[0].show(parting);
  byId("note").textContent = `The runs part at step ${written(parting + 1)}. Seeing ${seen}, the first has “${before}”, and the second “${after}”.`;
}
byId("edit").hidden = data.edit.length === 0;
for (const line of data.edit) add(byId("edit"), "div", line).className = line.startsWith("+") ? "added" : "removed";
for (const { recording: { loop }, steps } of panels) {
  for (let from = (loop?.step ?? 1) - 1; loop && from < steps.length; from += loop.period) {
    const turn = add(byId("turns"), "div");
    turn.title = `A turn of the loop, from step ${written(from + 1)}`;
    turn.style.cssText = `left: ${(100 * from) / total}%; width: ${(100 * loop.period) / total}%`;
  }
}
// The boards get the height that the header and their own headings leave.
const above = byId("runs").offsetTop + 70;
byId("runs").style.cssText = `--rows: ${data.free.length}; --columns: ${data.free[0].length}; --above: ${above}px`;
seek(Number(location.hash.slice(1)));
requestAnimationFrame(tick);
