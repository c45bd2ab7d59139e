// The page of `airhockey study`. The server knows the trial and its outcome; this shows them.

import { Client } from "./client.js";
import { element, onClick, showBanner, showCard, showGoal, write } from "./screen.js";
import { seat } from "./table.js";

const body = document.body;
const TRIALS = Number(body.dataset.trials), PRACTICE = Number(body.dataset.practice);
const TASKS = { attack: "Attack", defend: "Defend" };
// Kept for this tab alone: a reload carries on, and the next person in a new tab is asked afresh.
const NAME_KEY = "airhockey-participant";

let reading = false; // whether the instructions are open

const client = new Client({
  open() {
    const name = sessionStorage.getItem(NAME_KEY);
    if (name) join((element("name").value = name));
  },
  render,
});

function join(name) {
  // A browser that a program drives says so, and its trials never count as a person's.
  client.send("join", { name, scripted: Boolean(navigator.webdriver) });
}

function render(status = client.status) {
  if (!status) return;
  const { phase, name, finished } = status;
  const atTable = phase !== "name" && phase !== "done";
  body.classList.toggle("playing", atTable);
  body.classList.toggle("in-hand", atTable);
  if (!atTable) client.motion.clear();
  if (phase === "name") {
    if (status.notice) sessionStorage.removeItem(NAME_KEY);
    write("refusal", status.notice);
    showCard(sessionStorage.getItem(NAME_KEY) ? null : "entry");
    return;
  }
  sessionStorage.setItem(NAME_KEY, name);
  for (const id of ["participant", "greeted", "thanked"]) write(id, name);
  if (phase === "done") {
    showCard("done");
    return;
  }
  write("greeting", finished || status.practised ? "Welcome back" : "Welcome");
  write("so-far", finished ? `You have finished ${finished} of ${TRIALS} trials.` : "");
  write("position", position(status));
  element("bar").value = finished;
  element("help").disabled = phase !== "waiting";
  body.dataset.task = status.task;
  seat({ near: status.body, far: "mallet" });
  showCard(reading && "instructions");
  showBanner(...announcement(status));
  showGoal(status.scorer);
}

function position({ phase, practice, practised, finished }) {
  const current = phase === "result" ? 0 : 1;
  return practice
    ? `Practice ${practised + current} of ${PRACTICE}`
    : `Trial ${finished + current} of ${TRIALS}`;
}

function announcement(status) {
  const { phase, task, scorer } = status;
  if (phase === "waiting") {
    const first = PRACTICE && !status.practice && !status.finished;
    const lead = status.notice || (first ? "Practice is over: trials count from here." : "");
    return [TASKS[task], `${lead} Click or tap the green ring to start.`];
  }
  if (phase === "countdown") return [status.count, TASKS[task], "count"];
  if (phase !== "result") return [];
  if (scorer) return ["Goal!", scorer === "far" ? "You scored" : "The arm scored", scorer];
  if (!status.crossed) return ["Time is up", "The puck never crossed the centre line"];
  return task === "defend" ? ["Saved!", "You kept it out", "far"] : ["No goal", "The arm kept it out"];
}

function setReading(open) {
  reading = open;
  render();
}

element("entry").addEventListener("submit", (event) => {
  event.preventDefault();
  reading = true;
  join(element("name").value);
});
element("stage").addEventListener("click", () => {
  if (!reading && client.status?.phase === "waiting") client.send("ready");
});
onClick("#begin", () => setReading(false));
onClick("#help", () => setReading(true));
onClick(".leave", () => {
  sessionStorage.removeItem(NAME_KEY);
  location.reload();
});
