// Fitting the table to the window, and putting its pieces where a picture says.

import { ELBOW, MALLET, PUCK } from "./motion.js";

const stage = document.getElementById("stage");
const rink = document.querySelector("#rink .board");
const [puck, spark, cursor] = ["puck", "spark", "cursor"].map((id) => document.getElementById(id));
const trail = [...document.getElementById("trail").children];
const sides = ["near", "far"].map((name) => {
  const side = document.getElementById(name);
  const [mallet, shadow, upper, fore] = [".mallet", ".reach-shadow", ".upper-arm", ".forearm"].map(
    (selector) => side.querySelector(selector),
  );
  return { name, side, base: [Number(side.dataset.base), 0], mallet, shadow, upper, fore };
});
// The cursor shows only when the pointer is this far from a mallet that cannot reach it.
const CURSOR_DISTANCE = 1.2;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** The far end, where the person plays, is at the left; in a tall window, at the bottom. */
function fit() {
  const upright = stage.clientHeight > stage.clientWidth;
  stage.classList.toggle("upright", upright);
  for (const layer of stage.querySelectorAll(".layer")) {
    const halves = [layer.dataset.halfLength, layer.dataset.halfWidth];
    const [x, y] = upright ? halves.reverse() : halves;
    layer.setAttribute("viewBox", `${-x} ${-y} ${2 * x} ${2 * y}`);
    set(layer.querySelector(".board"), "transform", upright ? "matrix(0 1 1 0 0 0)" : "scale(-1 1)");
  }
}
fit();
new ResizeObserver(fit).observe(stage);

/** Leaving an attribute alone when it is right keeps a still table from being painted again. */
function set(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

const move = (element, place) => set(element, "transform", `translate(${place.join(" ")})`);

function stretch(link, from, to) {
  const degrees = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
  set(link, "transform", `translate(${from.join(" ")}) rotate(${degrees})`);
}

/** Where a pointer event is, in the board frame. */
export function placeOf(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
    rink.getScreenCTM().inverse(),
  );
  return [x, y];
}

export function seat(bodies) {
  for (const { name, side } of sides) side.dataset.body = bodies[name];
}

export function draw({ picture, path }, pointer) {
  const place = (index) => picture.slice(index, index + 2);
  move(puck, place(PUCK));
  trail.forEach((line, i) => set(line, "points", path.slice(0, i + 3).join(" ")));
  for (const { name, side, base, mallet, shadow, upper, fore } of sides) {
    const hand = place(MALLET[name]), elbow = place(ELBOW[name]);
    move(mallet, hand);
    if (side.dataset.body !== "arm") continue;
    stretch(upper, base, elbow);
    stretch(fore, elbow, hand);
    set(shadow, "points", [base, elbow, hand].join(" "));
  }
  const [x, y] = place(MALLET.far);
  const astray = pointer && Math.hypot(pointer[0] - x, pointer[1] - y) > CURSOR_DISTANCE;
  set(cursor, "visibility", astray ? "visible" : "hidden");
  if (astray) move(cursor, pointer);
}

export function flash([x, y]) {
  if (calm.matches) return;
  const at = `translate(${x}px, ${y}px)`;
  spark.animate(
    [{ opacity: 0.8, transform: at }, { opacity: 0, transform: `${at} scale(3)` }],
    { duration: 260, easing: "ease-out" },
  );
}
