// What both pages show around the table. Names and messages are only ever set as text.

import { sound } from "./sound.js";

export const element = (id) => document.getElementById(id);

export function write(id, text) {
  if (element(id).textContent !== String(text)) element(id).textContent = text;
}

export function onClick(selector, action) {
  for (const button of document.querySelectorAll(selector)) button.addEventListener("click", action);
}

// The second half of a double click must not press whatever the first half put under the pointer.
let firstClicked = null;
addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (event.detail < 2) firstClicked = button;
    if (button && button !== firstClicked) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

/**
 * Show one card over the table, or none. A card that must be read marks nothing with `data-focus`,
 * so a key that was meant for the screen before it presses no button.
 */
export function showCard(id) {
  for (const card of document.querySelectorAll(".card")) {
    const opens = card.hidden && card.id === id;
    card.hidden = card.id !== id;
    if (opens) (card.querySelector("[data-focus]") ?? card).focus({ preventScroll: true });
  }
  document.body.classList.toggle("covered", Boolean(id));
}

/** `style` is a side's colour, `count` or `narrow`. With no headline, the banner is hidden. */
export function showBanner(headline = "", detail = "", style = "") {
  if (style === "count" && element("headline").textContent !== String(headline)) sound("count");
  write("headline", headline);
  write("detail", detail);
  element("banner").className = style;
}

/** Celebrate a goal by this side, until called with none. */
export function showGoal(scorer) {
  if (!scorer) {
    delete document.body.dataset.goal;
  } else if (document.body.dataset.goal !== scorer) {
    document.body.dataset.goal = scorer;
    if (!document.body.classList.contains("covered")) sound(scorer === "far" ? "scored" : "conceded");
  }
}
