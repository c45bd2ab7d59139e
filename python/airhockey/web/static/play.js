// The page of `airhockey play`: menus, the score, and the replay of the last goal.

import { Client } from "./client.js";
import { TICK_MS, sceneAt } from "./motion.js";
import { element, onClick, showBanner, showCard, showGoal, write } from "./screen.js";
import { seat } from "./table.js";

const REPLAY_FRAMES = 125;
const REPLAY_SPEED = 0.5;
const REPLAY_HOLD_TICKS = 20;
const body = document.body;

let menu = null; // the open menu's id. A game between the chosen players runs behind it.
let choice = null; // the command that started this game
let rally = [];
let lastGoal = null;
let replayEnded = false;
let resumeAfterReplay = false;

const client = new Client({
  open: () => ("watching" in body.dataset ? start(...chosenWatch()) : openMenu()),
  render,
  frame: remember,
});

const chosenWatch = () => [
  "watch",
  { far: element("watch-far").value, near: element("watch-near").value },
];

function start(...command) {
  choice = command;
  menu = lastGoal = client.replay = null;
  rally = [];
  client.send(...command);
}

function openMenu() {
  start(...chosenWatch());
  switchMenu("menu");
}

function switchMenu(id) {
  menu = id;
  render();
}

function remember(frame) {
  const { phase, paused, call } = client.status;
  if (paused || (phase !== "playing" && !rally.length) || phase === "countdown") return;
  rally = [...rally.slice(1 - REPLAY_FRAMES), frame];
  if (phase === "playing") return;
  if (phase === "goal") {
    lastGoal = { scorer: call.scorer, frames: rally.map(({ at }, tick) => ({ at, tick })) };
    render();
  }
  rally = [];
}

function startReplay() {
  if (!lastGoal || menu || client.replay || !client.status) return;
  resumeAfterReplay = !client.status.paused;
  client.send("pause");
  const { frames } = lastGoal;
  const started = performance.now();
  replayEnded = false;
  client.replay = (time) => {
    const tick = ((time - started) * REPLAY_SPEED) / TICK_MS;
    if (tick >= frames.length - 1 && !replayEnded) {
      replayEnded = true;
      render();
    }
    if (tick > frames.length + REPLAY_HOLD_TICKS) stopReplay();
    return sceneAt(frames, tick);
  };
  render();
}

function stopReplay() {
  if (!client.replay) return;
  client.replay = null;
  if (resumeAfterReplay) {
    client.send("resume");
    client.status.paused = false; // Or the pause card would flash until the server answers.
  }
  render();
}

function togglePause() {
  if (client.replay) stopReplay();
  else if (!menu) client.send(client.status?.paused ? "resume" : "pause");
}

function render(status = client.status) {
  if (!status?.game) return;
  const { phase, score, seconds, call } = status;
  if (menu && phase === "over") client.send(...choice);
  const names = { ...status.names, ...(status.person && { far: "You" }) };
  for (const side of ["near", "far"]) {
    write(`${side}-name`, names[side]);
    write(`${side}-score`, score[side]);
    write(`${side}-final`, score[side]);
  }
  write("clock", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  write("verdict", verdict(status, names));
  element("verdict").className = ["near", "", "far"][Math.sign(score.far - score.near) + 1];
  seat(status.bodies);
  body.classList.toggle("playing", !menu);
  body.classList.toggle("in-hand", status.person && !client.replay);
  for (const button of document.querySelectorAll(".replay")) button.disabled = !lastGoal;

  if (client.replay) {
    showCard(null);
    showBanner("Replay", "Click or tap to skip", "aside");
    showGoal(replayEnded && lastGoal.scorer);
  } else {
    showCard(menu ?? (phase === "over" ? "over" : status.paused && "paused"));
    showBanner(...announcement(status, names));
    showGoal(phase === "goal" && call.scorer);
  }
}

function verdict({ score, person }, names) {
  if (score.far === score.near) return "A draw";
  if (score.near > score.far) return `${names.near} wins`;
  return person ? "You win!" : `${names.far} wins`;
}

function announcement({ phase, count, call, person }, names) {
  if (phase === "countdown") return [count, "", "count"];
  if (phase === "goal") {
    const yours = person && call.scorer === "far";
    return ["Goal!", yours ? "You score" : `${names[call.scorer]} scores`, call.scorer];
  }
  if (phase !== "stalled") return [];
  if (!call.offender) return ["Out of reach", "The other side serves"];
  const price = call.scorer ? "That costs a goal." : "";
  return [
    `Fault ${call.faults} of ${body.dataset.faultsPerGoal}`,
    `${names[call.offender]} kept the puck too long. ${price}`,
  ];
}

onClick("#play", () =>
  start("play", {
    opponent: element("opponent").value,
    level: document.querySelector("[name=level]:checked").value,
  }),
);
onClick("#watch", () => start(...chosenWatch()));
onClick("#choose-watched", () => switchMenu("watch-menu"));
onClick("#back", () => switchMenu("menu"));
onClick("#pause, #resume", togglePause);
onClick(".rematch", () => start(...choice));
onClick(".leave", openMenu);
onClick(".replay", startReplay);
onClick("#stage", stopReplay);

addEventListener("keydown", (event) => {
  if (menu || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // On a card, the space bar presses the focused button.
  if (event.key === "Escape" || (event.key === " " && !body.classList.contains("covered"))) {
    event.preventDefault();
    togglePause();
  } else if (event.key.toLowerCase() === "r") {
    startReplay();
  }
});
document.addEventListener("visibilitychange", () => {
  if (menu && !document.hidden) client.send("resume");
});
