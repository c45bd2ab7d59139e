// The WebSocket to the server. It reconnects by itself, unless the server reported an error.

const RETRY_MS = 700;

export class Link {
  #socket;
  #failed = false;

  /** `on` has a function for `open`, `lost` and each type of message: status, frame, error. */
  constructor(on) {
    this.#connect(on);
  }

  send(type, details = {}) {
    if (this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ type, ...details }));
    }
  }

  #connect(on) {
    const address = new URL("table", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.#socket = new WebSocket(address);
    this.#socket.onopen = () => on.open();
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#failed ||= message.type === "error";
      on[message.type](message);
    };
    this.#socket.onclose = ({ reason }) => {
      if (this.#failed) return;
      on.lost(reason);
      setTimeout(() => this.#connect(on), RETRY_MS);
    };
  }
}
