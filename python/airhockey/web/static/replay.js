// The last seconds before the last goal, kept so that they can be shown again.

import { TICK_MS, sceneAt } from "./motion.js";

const FRAMES = 125;
const SPEED = 0.5;
const HOLD_TICKS = 20;

export class LastGoal {
  /** The referee's call on the goal, or null while this game has had none. */
  call = null;
  #frames = [];
  #rally = [];

  /** Returns whether this frame ended a rally with a goal, be it a shot's or the third fault's. */
  add(frame, { phase, paused, call }) {
    const ended = phase === "goal" || phase === "stalled";
    if (ended ? !this.#rally.length : phase !== "playing" || paused) return false;
    this.#rally = [...this.#rally.slice(1 - FRAMES), frame];
    if (!ended) return false;
    if (call.scorer) [this.call, this.#frames] = [call, this.#rally];
    this.#rally = [];
    return Boolean(call.scorer);
  }

  /** The scene as a function of the time. It calls `atGoal` once, and `atEnd` a little later. */
  play(atGoal, atEnd) {
    const frames = this.#frames.map(({ at }, tick) => ({ at, tick }));
    const started = performance.now();
    let scored = false;
    return (time) => {
      const tick = ((time - started) * SPEED) / TICK_MS;
      if (tick >= frames.length - 1 && !scored) {
        scored = true;
        atGoal();
      }
      if (tick > frames.length + HOLD_TICKS) atEnd();
      return sceneAt(frames, tick);
    };
  }
}
