// From the server's 50 frames a second to pictures at the display's rate. It only blends frames
// that have arrived: nothing is predicted.
//
// A picture is x and y of the puck, the near and far mallets, and the near and far elbows.

export const TICK_MS = 1000 * Number(document.body.dataset.tickSeconds);
export const PUCK = 0, MALLET = { near: 2, far: 4 }, ELBOW = { near: 6, far: 8 };

const KEPT_FRAMES = 20;
const MOST_BUFFER_MS = 60;
// The person's own mallet is what delay is felt on, so it takes only this long to catch up.
const GLIDE_MS = TICK_MS / 2;
// No puck moves this far in one tick, so it was put there by a serve.
const JUMP = 2;

const blend = (from, to, share) => from.map((value, i) => value + (to[i] - value) * share);
const jumped = (from, to) =>
  Math.hypot(to.at[PUCK] - from.at[PUCK], to.at[PUCK + 1] - from.at[PUCK + 1]) > JUMP;

/** The picture at a fractional tick, and the puck's path before it, newest first. */
export function sceneAt(frames, tick) {
  const next = frames.findIndex((frame) => frame.tick > tick);
  let index = next < 0 ? frames.length - 1 : Math.max(next - 1, 0);
  const from = frames[index], to = frames[next];
  const picture = next > 0 && !jumped(from, to)
    ? blend(from.at, to.at, (tick - from.tick) / (to.tick - from.tick))
    : [...from.at];
  const path = [picture.slice(PUCK, PUCK + 2)];
  for (; index > 0 && path.length < 8; index--) {
    path.push(frames[index].at.slice(PUCK, PUCK + 2));
    if (jumped(frames[index - 1], frames[index])) break;
  }
  return { picture, path };
}

export class Motion {
  #frames = [];
  #arrivedAt = 0;
  #start = 0; // when tick 0 would have arrived, by the page's clock
  #jitter = 0;

  get newest() {
    return this.#frames.at(-1);
  }

  clear() {
    this.#frames = [];
  }

  add(frame) {
    this.#arrivedAt = performance.now();
    const start = this.#arrivedAt - frame.tick * TICK_MS;
    if (!this.newest) this.#start = start;
    // Frames are held up, never early: the quickest of them tell the server's time best.
    this.#start += (start - this.#start) * (start < this.#start ? 0.3 : 0.02);
    this.#jitter += (Math.abs(start - this.#start) - this.#jitter) * 0.05;
    this.#frames = [...this.#frames.slice(1 - KEPT_FRAMES), frame];
  }

  /** One tick behind the server, and more on an uneven network, so that there are two to blend. */
  scene(time, inHand) {
    const buffer = TICK_MS + Math.min(2 * this.#jitter, MOST_BUFFER_MS);
    const scene = sceneAt(this.#frames, (time - this.#start - buffer) / TICK_MS);
    if (inHand && this.#frames.length > 1) {
      const share = Math.min((performance.now() - this.#arrivedAt) / GLIDE_MS, 1);
      const latest = blend(this.#frames.at(-2).at, this.newest.at, share);
      scene.picture.splice(MALLET.far, 2, latest[MALLET.far], latest[MALLET.far + 1]);
    }
    return scene;
  }
}
