// The WebSocket to the server. It reconnects by itself, unless the server reported an error.

const LAUNCH = document.body.dataset.launch;
// Silence is counted in beats of a timer, and not by the clock, so a frozen page never blames the
// network. The server speaks at least five times a second.
const BEAT_MS = 250;
const STALLED_BEATS = 4;
const RETRY_BEATS = 3;
// A dead connection may never close. After this long another is tried, and the first to speak wins.
const PATIENT_BEATS = 12;
const ATTEMPT_BEATS = 20;

export class Link {
  #on;
  #socket = null; // the one that is in use
  #attempt = null; // an AbortController, while another is being opened
  #turnedAway = false; // whether the last attempt was closed before it said anything
  #silentBeats = 0;
  #beatsSinceAttempt = 0;
  #timer = setInterval(() => this.#beat(), BEAT_MS);

  /**
   * `on` has a function for each type of message (status, frame, heartbeat, error), and for `open`,
   * `stalled(whether)`, `lost(reason)` and `refused`.
   */
  constructor(on) {
    this.#on = on;
    this.#open();
  }

  send(type, details = {}) {
    if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ type, ...details }));
    }
  }

  #beat() {
    this.#beatsSinceAttempt++;
    if (++this.#silentBeats === STALLED_BEATS && this.#socket) this.#on.stalled(true);
    const needed = !this.#socket || this.#silentBeats >= PATIENT_BEATS;
    const wait = this.#attempt ? ATTEMPT_BEATS : RETRY_BEATS;
    if (needed && this.#beatsSinceAttempt >= wait) this.#open();
  }

  async #open() {
    this.#attempt?.abort();
    const { signal } = (this.#attempt = new AbortController());
    this.#beatsSinceAttempt = 0;
    if (!this.#turnedAway) return this.#connect(signal);
    // A WebSocket that fails does not say why, and Firefox waits longer after each one.
    const answer = await fetch(location.href, { method: "HEAD", signal }).catch(() => null);
    if (signal.aborted) return;
    if (answer?.headers.get("Airhockey-Launch") === LAUNCH) {
      this.#connect(signal);
    } else if (answer?.ok) {
      this.#stop();
      this.#on.lost("");
      location.reload();
    } else {
      this.#attempt = null;
      if (answer) this.#on.refused();
    }
  }

  #connect(signal) {
    const address = new URL(`table?launch=${LAUNCH}`, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    signal.onabort = () => socket.close();
    socket.onmessage = ({ data }) => {
      if (socket !== this.#socket) this.#adopt(socket);
      this.#attempt?.abort();
      this.#attempt = null;
      if (this.#silentBeats >= STALLED_BEATS) this.#on.stalled(false);
      this.#silentBeats = 0;
      const message = JSON.parse(data);
      if (message.type === "error") this.#stop();
      this.#on[message.type](message);
    };
    socket.onclose = ({ reason }) => {
      if (socket === this.#socket) {
        this.#socket = null;
      } else if (signal.aborted) {
        return;
      } else {
        [this.#attempt, this.#turnedAway] = [null, true];
      }
      if (!this.#socket) this.#on.lost(reason);
    };
  }

  #adopt(socket) {
    if (this.#socket) this.#on.lost("");
    this.#drop();
    [this.#socket, this.#attempt, this.#turnedAway] = [socket, null, false];
    this.#on.open();
  }

  #drop() {
    if (!this.#socket) return;
    this.#socket.onclose = null;
    this.#socket.close();
  }

  #stop() {
    clearInterval(this.#timer);
    this.#drop();
  }
}
