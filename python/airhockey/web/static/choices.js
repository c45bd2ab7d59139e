// What the menus of `airhockey play` are set to. The browser remembers the opponent and the level.

import { thisBrowser } from "./memory.js";
import { element, write } from "./screen.js";

const opponent = element("opponent");
const levels = [...document.getElementsByName("level")];
const level = () => levels.find(({ checked }) => checked).value;
// An opponent who is named afresh on the command line wins over the one that was remembered.
const offered = opponent.querySelector("[selected]").value;

function describe() {
  for (const select of document.querySelectorAll("select")) {
    write(`${select.id}-about`, select.selectedOptions[0].dataset.about);
  }
}

const remembered = thisBrowser.get("choices");
for (const input of levels) input.checked ||= input.value === remembered?.level;
if (remembered?.offered === offered) {
  for (const option of opponent.options) option.selected ||= option.value === remembered.opponent;
}
describe();
addEventListener("change", () => {
  thisBrowser.set("choices", { level: level(), offered, opponent: opponent.value });
  describe();
});

export const chosenGame = () => ["play", { opponent: opponent.value, level: level() }];
export const chosenWatch = () => [
  "watch",
  { far: element("watch-far").value, near: element("watch-near").value },
];
