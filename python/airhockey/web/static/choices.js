// What the menus of `airhockey play` are set to. The browser remembers it.

import { thisBrowser } from "./memory.js";
import { element, write } from "./screen.js";

const selects = [...document.querySelectorAll("select")];
const levels = [...document.getElementsByName("level")];
const level = () => levels.find(({ checked }) => checked).value;
const players = () => selects.map((select) => select.value);
// Players that are named afresh on the command line win over those that were remembered.
const offered = selects.map((select) => select.querySelector("[selected]").value).join("\n");

function describe() {
  for (const select of selects) write(`${select.id}-about`, select.selectedOptions[0].dataset.about);
}

const remembered = thisBrowser.get("choices");
for (const input of levels) input.checked ||= input.value === remembered?.level;
if (remembered?.offered === offered) {
  selects.forEach((select, i) => {
    const known = [...select.options].some(({ value }) => value === remembered.players[i]);
    if (known) select.value = remembered.players[i];
  });
}
describe();
addEventListener("change", () => {
  thisBrowser.set("choices", { level: level(), offered, players: players() });
  describe();
});

export const chosenGame = () => ["play", { opponent: element("opponent").value, level: level() }];
export const chosenWatch = () => [
  "watch",
  { far: element("watch-far").value, near: element("watch-near").value },
];
