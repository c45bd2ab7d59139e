// The page of `airhockey play`: menus, the score, pausing and replaying.

import { chosenGame, chosenWatch } from "./choices.js";
import { Client } from "./client.js";
import { thisTab } from "./memory.js";
import { LastGoal } from "./replay.js";
import { showRuns } from "./runs.js";
import { element, onClick, showBanner, showCard, showGoal, write } from "./screen.js";
import { seat } from "./table.js";

const body = document.body;
const NOTICE_SECONDS = 3;

let menu = null; // the open menu's id. A game between the chosen players runs behind it.
let choice = null; // the command that started this game
let game = null; // its number, once the server has begun it
let notice = ""; // on the game that the last page or connection left unfinished
let lastGoal = new LastGoal();
let replayedGoal = false;
let resumeAfterReplay = false;

const client = new Client({
  open,
  render,
  frame: (frame) => lastGoal.add(frame, client.status) && render(),
  hidden: () => client.status?.person && pause(),
  lost() {
    const unfinished = thisTab.get("unfinished");
    element("game-lost").hidden = !unfinished;
    if (unfinished && !leaving) thisTab.set("unfinished", { ...unfinished, lost: true });
  },
});
// Firefox closes the connection of a page that is being reloaded while its script still runs.
let leaving = false;
addEventListener("beforeunload", () => (leaving = true));

function open() {
  const unfinished = thisTab.get("unfinished");
  const cause = unfinished?.lost ? "the connection was lost" : "the page was reloaded";
  game = null;
  if ("watching" in body.dataset && !unfinished?.person) start(...chosenWatch());
  else openMenu();
  notice = unfinished ? `${unfinished.game} ended at ${unfinished.score} when ${cause}.` : "";
}

function start(...command) {
  [choice, menu, notice, client.replay] = [command, null, "", null];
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

function startReplay() {
  if (!lastGoal.call || menu || client.replay || !client.status) return;
  resumeAfterReplay = !client.status.paused;
  client.send("pause");
  replayedGoal = false;
  client.replay = lastGoal.play(() => {
    replayedGoal = true;
    render();
  }, stopReplay);
  render();
}

function stopReplay() {
  if (!client.replay) return;
  client.replay = null;
  if (resumeAfterReplay) client.send("resume");
  client.status.paused = !resumeAfterReplay; // Or the wrong card would flash until the server answers.
  render();
}

function pause() {
  resumeAfterReplay = false;
  if (client.replay) stopReplay();
  else client.send("pause");
}

function togglePause() {
  if (menu) return;
  if (client.status?.paused && !client.replay) client.send("resume");
  else pause();
}

function render(status = client.status) {
  if (!status?.game) return;
  const { phase, score, seconds, call, person } = status;
  if (status.game !== game) [game, lastGoal] = [status.game, new LastGoal()];
  if (menu && phase === "over") client.send(...choice);
  if (!menu && body.dataset.gameSeconds - seconds >= NOTICE_SECONDS) notice = "";
  const names = { ...status.names, ...(person && { far: "You" }) };
  thisTab.set("unfinished", !menu && phase !== "over" && summary(status, names));
  for (const side of ["near", "far"]) {
    write(`${side}-name`, names[side]);
    write(`${side}-score`, score[side]);
    write(`${side}-final`, score[side]);
  }
  write("clock", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  write("ended", notice);
  write("verdict", verdict(status, names));
  element("verdict").className = ["near", "", "far"][Math.sign(score.far - score.near) + 1];
  element("time-up").hidden = !status.timeUp;
  element("plays-on").hidden = !status.playsOn || status.paused;
  seat(status.bodies);
  showRuns(menu ? {} : status.runs);
  body.classList.toggle("playing", !menu);
  body.classList.toggle("replaying", Boolean(client.replay));
  body.classList.toggle("in-hand", person && !client.replay);
  for (const button of document.querySelectorAll(".replay")) button.disabled = !lastGoal.call;

  if (client.replay) {
    const forFaults = lastGoal.call.how === "fault";
    write("replayed", forFaults ? "Replay: a goal for faults" : "Replay");
    showCard(null);
    showBanner();
    showGoal(replayedGoal && !forFaults && lastGoal.call.scorer);
  } else {
    showCard(menu ?? (phase === "over" ? "over" : status.paused && "paused"));
    showBanner(...announcement(status, names));
    showGoal(phase === "goal" && call.scorer);
  }
}

function summary({ person, score }, { near, far }) {
  const game = person ? `Your game against ${near}` : `The game of ${far} against ${near}`;
  return { person, game, score: `${score.far}\u00a0:\u00a0${score.near}` };
}

function verdict({ score, person }, names) {
  if (score.far === score.near) return "A draw";
  if (score.near > score.far) return `${names.near} wins`;
  return person ? "You win!" : `${names.far} wins`;
}

function announcement({ phase, count, call, person, offside }, names) {
  if (offside) return ["Move back", "Play starts when you are behind the puck.", "narrow"];
  if (phase === "countdown") return [count, "", "count"];
  if (phase === "goal") {
    const yours = person && call.scorer === "far";
    const credit = yours ? "you" : names[call.scorer];
    if (call.how === "own goal") return ["Own goal", `A point to ${credit}`, call.scorer];
    if (call.how === "deflected") return ["Goal!", `A point to ${credit}, off the other mallet`, call.scorer];
    return ["Goal!", yours ? "You score" : `${credit} scores`, call.scorer];
  }
  if (phase !== "stalled") return notice ? ["A new game", notice] : [];
  if (!call.offender) return ["Out of reach", "The other side serves"];
  const price = call.scorer ? "That costs a goal." : "";
  return [
    `Fault ${call.faults} of ${body.dataset.faultsPerGoal}`,
    `${names[call.offender]} kept the puck too long. ${price}`,
  ];
}

onClick("#play", () => start(...chosenGame()));
onClick("#watch", () => start(...chosenWatch()));
onClick("#choose-watched", () => switchMenu("watch-menu"));
onClick("#back", () => switchMenu("menu"));
onClick("#pause, #resume", togglePause);
onClick(".rematch", () => start(...choice));
onClick(".leave", openMenu);
onClick(".replay", startReplay);
onClick("#stage", stopReplay);

addEventListener("keydown", (event) => {
  if (menu || event.ctrlKey || event.metaKey || event.altKey) return;
  // On a card's button, the space bar presses that. Resume is this key's own job.
  const onButton = event.target.matches(".card:not([hidden]) button:not(#resume)");
  if (event.key === "Escape" || (event.key === " " && !onButton)) {
    event.preventDefault();
    if (!event.repeat) togglePause();
  } else if (event.key.toLowerCase() === "r" && !event.repeat) {
    startReplay();
  }
});
