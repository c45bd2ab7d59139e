// The page of `airhockey study`. The server knows the trial and its outcome; this shows them.

import { Client } from "./client.js";
import { thisTab } from "./memory.js";
import { element, onClick, showBanner, showCard, showGoal, write } from "./screen.js";
import { seat } from "./table.js";

const body = document.body;
const TRIALS = Number(body.dataset.trials), PRACTICE = Number(body.dataset.practice);
const TASKS = { attack: "Attack", defend: "Defend" };
// A finger that is still down from the last trial leaves this long to read the next one's task.
const READING_MS = 1000;

let rejoining = false; // whether the server has yet to answer this tab's ticket
let reading = false; // whether the instructions have been opened again, between two trials
let pressed = false; // whether a finger or a mouse button is down on the table
let readyAt = Infinity; // from when a held finger starts the trial

const client = new Client({
  open() {
    const ticket = thisTab.get("ticket");
    rejoining = Boolean(ticket);
    if (ticket) client.send("rejoin", ticket);
  },
  render,
  frame: () => pressed && performance.now() >= readyAt && startTrial(),
  hidden: () => client.send("pause"),
});

function render(status = client.status) {
  if (!status) return;
  const { phase, name = "", finished, ticket } = status;
  const atTable = "task" in status;
  body.classList.toggle("playing", atTable);
  body.classList.toggle("in-hand", atTable);
  if (!atTable) client.motion.clear();
  readyAt = phase === "waiting" ? performance.now() + READING_MS : Infinity;
  reading &&= phase === "waiting";
  for (const id of ["participant", "greeted", "thanked"]) write(id, name);
  rejoining &&= phase === "name" && !status.notice;
  if (!rejoining) thisTab.set("ticket", ticket ?? null);
  if (ticket) element("name").value = "";
  if (phase === "name") {
    write("refusal", status.notice);
    showCard(!rejoining && "entry");
    return;
  }
  write("greeting", finished || status.practised ? "Welcome back" : "Welcome");
  write("so-far", soFar(status));
  showCard(phase === "done" ? "done" : (phase === "instructions" || reading) && "instructions");
  showBanner(...announcement(status));
  showGoal(status.scorer);
  if (!atTable) return;
  write("position", position(status));
  element("bar").value = finished;
  element("help").disabled = phase !== "waiting";
  body.dataset.task = status.task;
  seat({ near: status.body, far: "mallet" });
}

function soFar({ finished, practised }) {
  if (practised >= PRACTICE) {
    return practised || finished ? `You have finished ${finished} of ${TRIALS} trials.` : "";
  }
  const left = PRACTICE - practised;
  const trials = `${left} practice ${left > 1 ? "trials" : "trial"}`;
  return practised ? `You have ${trials} left.` : `You start with ${trials}.`;
}

function position({ phase, practice, practised, finished }) {
  const current = phase === "result" ? 0 : 1;
  return practice
    ? `Practice ${practised + current} of ${PRACTICE}`
    : `Trial ${finished + current} of ${TRIALS}`;
}

function announcement(status) {
  const { phase, task } = status;
  if (phase === "waiting") return [TASKS[task], `${lead(status)} Press the green ring to start.`];
  if (phase === "countdown") return [status.count, TASKS[task], "count"];
  return phase === "result" ? result(status) : [];
}

function lead({ notice, repeated, practice, finished }) {
  if (notice) return notice;
  if (repeated) return "This trial was interrupted, so you play it again.";
  return PRACTICE && !practice && !finished ? "Practice is over: trials count from here." : "";
}

function result({ how, scorer, task }) {
  const yours = scorer === "far", defending = task === "defend";
  return {
    goal: ["Goal!", yours ? "You scored" : "The arm scored", scorer],
    deflected: ["Goal!", `It went in off ${yours ? "the arm" : "your mallet"}`, scorer],
    "own goal": ["Own goal", yours ? "The arm put it in its own goal" : "You put it in your own goal", scorer],
    saved: defending ? ["Saved!", "You kept it out", "far"] : ["No goal", "The arm kept it out"],
    missed: ["No goal", defending ? "The arm’s shot was wide" : "Your shot was wide"],
    "time up": ["Time is up", "Nobody scored"],
    "never crossed": ["Time is up", "The puck never crossed the centre line"],
  }[how];
}

function startTrial() {
  const ring = element("ring");
  if (reading || client.status?.phase !== "waiting" || !client.pointer) return;
  if (!ring.isPointInFill(new DOMPoint(...client.pointer))) return;
  readyAt = performance.now() + READING_MS;
  client.send("ready");
}

function setReading(open) {
  reading = open;
  render();
}

element("entry").addEventListener("submit", (event) => {
  event.preventDefault();
  // A browser that a program drives says so, and its trials never count as a person's.
  client.send("join", { name: element("name").value, scripted: Boolean(navigator.webdriver) });
});
element("stage").addEventListener("pointerdown", () => {
  pressed = true;
  startTrial();
});
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (pressed = false));
onClick("#begin", () => (reading ? setReading(false) : client.send("begin")));
onClick("#help", () => setReading(true));
onClick(".leave", () => {
  element("name").value = "";
  client.send("leave");
});
