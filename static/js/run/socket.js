/** The websocket: sends commands, draws frames, acknowledges them, and reconnects. */
import { signal } from "../../vendor/signals.js";
import { queue } from "../common/queue.js";
import { Refusal } from "../common/refusal.js";
import { receive } from "./state.js";
import { decode } from "./wire.js";

const [LONGEST_RETRY, BUSY_RETRY] = [2000, 5000];
const [REFUSED, TRY_AGAIN] = [1008, 1013];

export const link = signal(
  /** @type {"connecting" | "open" | "lost" | "refused"} */ ("connecting"),
);
/** Why the server turned this socket away, or dropped a message. */
export const refusal = signal("");
/** Why the server has no room for this page. It outlasts each new try, until one is answered. */
export const shortage = signal("");
/**
 * The class that this page is in, as the server last described it.
 * @typedef {{role: string, id: string, name: string, paused: boolean, following: boolean, leader: string | null, notation: string | null, projected?: boolean, setup_waiting?: boolean, student?: string,
 *   setup: {number: number, hide: string[], locked: string[]} | null,
 *   question: {id: string, prompt: string, revealed: boolean, answer?: number | null} | null}} Classroom
 */
export const classroom = signal(/** @type {Classroom | null} */ (null));
/** Set before connecting: the class that this page teaches, or the student that it watches. */
export const socketQuery = new URLSearchParams();
/** Whether the server has said that this page is no longer in its class. */
export const isDismissed = signal(false);
/** Opening and editing runs take turns here, so that what is saved is never filed as another run. */
export const changes = queue();
export class Disconnected extends Error {}

/** @type {WebSocket} */
let socket;
let lastId = 0;
let failures = 0;
/** @type {Map<number, {resolve: (reply: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
/** @type {import("./types.js").Frame[]} */
let undrawn = [];

/** Resolves when the command's result is on screen, or with its reply. @param {import("../models.js").Command} command */
export function request(command) {
  return new Promise((resolve, reject) => {
    if (link.peek() !== "open") {
      reject(new Disconnected("The server cannot be reached just now."));
      return;
    }
    waiting.set(++lastId, { resolve, reject });
    socket.send(JSON.stringify({ ...command, id: lastId }));
  });
}

function draw() {
  const frames = undrawn;
  undrawn = [];
  if (link.peek() === "open") for (const _ of frames) socket.send('{"type":"ack"}');
  receive(frames);
  for (const [id, { resolve }] of waiting) {
    if (id > (frames.at(-1)?.done ?? 0)) break;
    waiting.delete(id);
    resolve(undefined);
  }
}

/** @param {MessageEvent<string | ArrayBuffer>} event */
function onMessage({ data }) {
  if (typeof data !== "string") {
    shortage.value = "";
    if (undrawn.push(decode(data)) === 1) requestAnimationFrame(draw);
    return;
  }
  const message = JSON.parse(data);
  if (message.type === "class")
    [classroom.value, isDismissed.value] = [message.class, !message.class];
  if (message.type === "error" && message.id === null) refusal.value = message.detail;
  const asker = waiting.get(message.id);
  waiting.delete(message.id);
  // A page that only watches asks for nothing, so being let into the class is its answer.
  if (asker || (message.class && socketQuery.has("watch"))) shortage.value = "";
  if (message.type === "error") asker?.reject(new Refusal(message.detail));
  else asker?.resolve(message);
}

/** Stays connected for as long as the page is open. @param {() => void} onOpen */
export function connect(onOpen) {
  socket = new WebSocket(
    new URL(`ws/lab?${socketQuery}`, location.href).href.replace(/^http/, "ws"),
  );
  socket.binaryType = "arraybuffer";
  socket.onmessage = onMessage;
  socket.onopen = () => {
    failures = 0;
    [link.value, refusal.value] = ["open", ""];
    onOpen();
  };
  socket.onclose = ({ code, reason }) => {
    // Someone who was only watching has nothing to come back to.
    const isOver = code === REFUSED || (isDismissed.peek() && socketQuery.has("watch"));
    const isBusy = code === TRY_AGAIN;
    if (reason) refusal.value = reason;
    shortage.value = isBusy ? refusal.peek() : "";
    link.value = isOver ? "refused" : "lost";
    draw();
    for (const { reject } of waiting.values()) reject(new Disconnected("The connection was lost."));
    waiting.clear();
    // The randomness keeps a whole class from returning in the same instant.
    const delay = isBusy ? BUSY_RETRY : Math.min(LONGEST_RETRY, 200 * 2 ** failures++);
    if (!isOver) setTimeout(connect, delay * (0.5 + Math.random() / 2), onOpen);
  };
}
