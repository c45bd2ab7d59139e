// What both pages do: send the pointer, draw the server's frames, and say that they were drawn.

import { Link } from "./link.js";
import { Motion, PUCK } from "./motion.js";
import { element, showCard, write } from "./screen.js";
import { sound } from "./sound.js";
import { draw, flash, placeOf } from "./table.js";

const POINTER_INTERVAL_MS = 8;
const TICKS_PER_RECEIPT = 5;
const body = document.body;

export class Client {
  /** The server's latest, or null while there is no connection. */
  status = null;
  /** While set, this function of the time gives the scene in place of the live one. */
  replay = null;
  motion = new Motion();
  /** In the board frame, or null until it has moved. */
  pointer = null;

  #link;
  #pointerWaits = false;
  #pointerTimer = null;
  #receipted = 0;

  /** `page` has `open()`, `render(status)`, `hidden()` and `frame(frame)`, and may have `lost()`. */
  constructor(page) {
    this.#link = new Link({
      open: () => {
        this.#receipted = 0;
        this.#sendPointer();
        page.open();
      },
      status: (status) => {
        this.status = status;
        body.dataset.phase = status.phase;
        page.render(status);
      },
      frame: (frame) => {
        if (frame.hit && !this.motion.newest?.hit && !body.classList.contains("covered")) {
          sound("hit");
          flash(frame.at.slice(PUCK, PUCK + 2));
        }
        this.motion.add(frame);
        page.frame(frame);
      },
      heartbeat: () => {},
      stalled: (whether) => (element("stalled").hidden = !whether),
      lost: (reason) => {
        page.lost?.();
        this.#stop("offline", "offline-reason", reason);
      },
      refused: () => this.#stop("refused"),
      error: ({ message }) => this.#stop("failed", "failure", message),
    });
    // Raw updates come at once, where `pointermove` waits for the display's next frame.
    const moved = "onpointerrawupdate" in window ? "pointerrawupdate" : "pointermove";
    for (const type of [moved, "pointerdown"]) {
      addEventListener(type, (event) => this.#point(event), { capture: true });
    }
    // A finger on the table is playing. At rest it wants no menu, and after a flick that passed for
    // a scroll, Chromium would swallow the next tap.
    for (const type of ["contextmenu", "touchmove"]) {
      element("stage").addEventListener(type, (event) => event.preventDefault(), { passive: false });
    }
    document.addEventListener("visibilitychange", () => document.hidden && page.hidden());
    requestAnimationFrame((time) => this.#paint(time));
  }

  send(type, details) {
    if (this.#pointerWaits) this.#sendPointer();
    this.#link.send(type, details);
  }

  #stop(card, field, reason) {
    this.status = this.replay = null;
    this.motion.clear();
    body.dataset.phase = card;
    element("stalled").hidden = true;
    if (field) write(field, reason);
    showCard(card);
  }

  #point(event) {
    const onButton = event.pointerType !== "mouse" && event.target.closest?.("button, .card");
    if (!event.isPrimary || onButton) return;
    const place = placeOf(event);
    if (!place.every(Number.isFinite)) return; // The window has no room for a table.
    this.pointer = place.map((value) => Math.max(-100, Math.min(value, 100)));
    this.#pointerWaits = true;
    if (this.#pointerTimer === null) this.#sendPointer();
  }

  /** At once, and then at most every few milliseconds: a mouse may report 8,000 times a second. */
  #sendPointer() {
    if (!this.pointer) return;
    this.#link.send("pointer", { x: this.pointer[0], y: this.pointer[1] });
    this.#pointerWaits = false;
    clearTimeout(this.#pointerTimer);
    this.#pointerTimer = setTimeout(() => {
      this.#pointerTimer = null;
      if (this.#pointerWaits) this.#sendPointer();
    }, POINTER_INTERVAL_MS);
  }

  #paint(time) {
    requestAnimationFrame((next) => this.#paint(next));
    const newest = this.motion.newest;
    body.toggleAttribute("data-drawing", Boolean(newest));
    if (!newest) return;
    const inHand = body.classList.contains("in-hand");
    draw(this.replay?.(time) ?? this.motion.scene(time, inHand), this.pointer);
    if (newest.tick >= this.#receipted + TICKS_PER_RECEIPT) {
      this.#receipted = newest.tick;
      this.#link.send("drawn", { tick: newest.tick });
    }
  }
}
