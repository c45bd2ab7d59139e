// A few synthesised sounds, and the button that turns them off.

import { thisBrowser } from "./memory.js";

// Each note is a pitch in hertz, and its start and length in seconds.
const SOUNDS = {
  hit: [[620, 0, 0.06], [190, 0, 0.08]],
  count: [[520, 0, 0.12]],
  scored: [[523, 0, 0.16], [659, 0.09, 0.16], [784, 0.18, 0.35]],
  conceded: [[294, 0, 0.2], [220, 0.14, 0.35]],
};

const button = document.getElementById("sound");
let audio;

const isOn = () => button.getAttribute("aria-pressed") === "true";
button.setAttribute("aria-pressed", String(!thisBrowser.get("muted")));
button.onclick = () => {
  thisBrowser.set("muted", isOn());
  button.setAttribute("aria-pressed", String(!isOn()));
};
// Browsers allow sound only after a click. Starting it takes a moment, best spent in a menu.
addEventListener("click", () => (audio ??= new AudioContext()), { once: true, capture: true });

export function sound(name) {
  if (!audio || !isOn()) return;
  for (const [frequency, delay, length] of SOUNDS[name]) {
    const start = audio.currentTime + delay;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.14, start).exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}
