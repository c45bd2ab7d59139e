// What both pages show around the table. Names and messages are only ever set as text.

import { sound } from "./sound.js";

export const element = (id) => document.getElementById(id);

export function write(id, text) {
  if (element(id).textContent !== String(text)) element(id).textContent = text;
}

export function onClick(selector, action) {
  for (const button of document.querySelectorAll(selector)) button.addEventListener("click", action);
}

/** Show one card over the table, or none. */
export function showCard(id) {
  for (const card of document.querySelectorAll(".card")) {
    const opens = card.hidden && card.id === id;
    card.hidden = card.id !== id;
    if (opens) card.querySelector("#name, .primary")?.focus({ preventScroll: true });
  }
  document.body.classList.toggle("covered", Boolean(id));
}

/** `style` is a side's colour, `count` or `aside`. With no headline, the banner is hidden. */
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
