/** The connection behind a preview. It asks again after a break, and drops the answers to outdated questions. */
import { parseJson } from "@/lib/json";
import { type Asked, NOTHING_YET, type PreviewState, receive } from "./previewState";
import type { PreviewAnswer } from "./types";

const QUIET_MS = 120;
const LONGEST_RETRY_MS = 5000;

type Message = PreviewAnswer & { request: number };

export class PreviewSocket {
  state: PreviewState & { offline: boolean } = { ...NOTHING_YET, offline: false };
  private socket: WebSocket | null = null;
  private readonly listeners = new Set<() => void>();
  private readonly awaited = new Map<number, (answer: unknown) => void>();
  private wanted: Asked | null = null;
  private sent: { request: number; asked: Asked } | null = null;
  private requests = 0;
  private failures = 0;
  private askedAt = 0;
  private askTimer?: number;
  private retryTimer?: number;

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Connects on the next turn of the event loop, so a page that is left at once opens nothing. */
  open(delay = 0): void {
    this.retryTimer = window.setTimeout(() => this.connect(), delay);
  }

  close(): void {
    clearTimeout(this.retryTimer);
    clearTimeout(this.askTimer);
    const socket = this.socket;
    this.socket = null;
    if (!socket) return;
    socket.onclose = socket.onmessage = null;
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  }

  /** A lone edit goes out at once; a burst of them waits for a pause. */
  ask(asked: Asked): void {
    const now = performance.now();
    const delay = now - this.askedAt > 4 * QUIET_MS ? 0 : QUIET_MS;
    this.askedAt = now;
    this.wanted = asked;
    clearTimeout(this.askTimer);
    this.askTimer = window.setTimeout(() => this.sendQuery(), delay);
  }

  /** Asks something about the current preview. The answer is null if none can be had. */
  inquire = <Answer>(question: { type: string } & Record<string, unknown>): Promise<Answer | null> =>
    new Promise((resolve) => {
      const request = this.send(question);
      if (request === null) resolve(null);
      else this.awaited.set(request, (answer) => resolve(answer as Answer | null));
    });

  retry = (): void => this.sendQuery();

  private connect(): void {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws/preview/`);
    this.socket = socket;
    socket.onopen = () => this.sendQuery();
    socket.onmessage = (event: MessageEvent<string>) => this.take(parseJson(event.data) as Message);
    socket.onclose = () => {
      this.awaited.forEach((resolve) => resolve(null));
      this.awaited.clear();
      this.show({ ...this.state, offline: true });
      this.open(Math.min(LONGEST_RETRY_MS, 250 * 2 ** this.failures++));
    };
  }

  private send(message: object): number | null {
    if (this.socket?.readyState !== WebSocket.OPEN) return null;
    this.socket.send(JSON.stringify({ ...message, request: ++this.requests }));
    return this.requests;
  }

  private sendQuery(): void {
    if (!this.wanted) return;
    const request = this.send({ type: "preview", ...this.wanted.query });
    if (request !== null) this.sent = { request, asked: this.wanted };
  }

  private take(message: Message): void {
    this.failures = 0;
    const resolve = this.awaited.get(message.request);
    if (resolve) {
      this.awaited.delete(message.request);
      resolve(message.type === "error" ? null : message);
    } else if (message.request === this.sent?.request) {
      this.show({ ...receive(this.state, message, this.sent.asked), offline: false });
    }
  }

  private show(state: typeof this.state): void {
    this.state = state;
    this.listeners.forEach((listener) => listener());
  }
}
