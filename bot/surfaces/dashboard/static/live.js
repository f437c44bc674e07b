// Keep each part that is marked data-live="SECONDS" up to date, by asking for the page again.

import { morph } from "./morph.js";

const parts = [...document.querySelectorAll("[data-live]")];
const offline = document.getElementById("offline");
const followed = () => [...document.querySelectorAll("[data-follow], #scroll")];

export const address = new URL(location);
let version = "";
let asked = 0;

export function showLocalTimes(root) {
  const now = new Date();
  for (const time of root.querySelectorAll("time[datetime]")) {
    const at = new Date(time.dateTime);
    const year = at.getFullYear() === now.getFullYear() ? undefined : "numeric";
    const day = at.toDateString() === now.toDateString() ? {} : { day: "numeric", month: "short", year };
    time.textContent = at.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
  }
}

export async function refresh() {
  const turn = ++asked;
  let response, text;
  try {
    response = await fetch(address, { headers: { "If-None-Match": version }, signal: AbortSignal.timeout(20_000) });
    text = await response.text();
  } catch {
    response = null;
  }
  if (turn !== asked) return;
  if (response?.status === 401) location.reload();
  offline.hidden = response !== null && response.status < 500;
  if (response?.status !== 200) return;
  version = response.headers.get("ETag") ?? "";
  const fresh = new DOMParser().parseFromString(text, "text/html");
  showLocalTimes(fresh);
  const scrolledBack = followed().filter((box) => box.scrollHeight - box.scrollTop - box.clientHeight > 60);
  for (const part of parts) morph(part, fresh.getElementById(part.id));
  for (const box of followed()) {
    if (!scrolledBack.includes(box)) box.scrollTop = box.scrollHeight;
  }
  document.dispatchEvent(new Event("refreshed"));
}

async function keepUp(seconds) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    if (!document.hidden) await refresh();
  }
}

showLocalTimes(document);
for (const box of followed()) box.scrollTop = box.scrollHeight;
for (const field of document.querySelectorAll("[data-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
// Not scrollIntoView, which would also move the point from which the Tab key starts.
const current = document.querySelector(".side [aria-current]");
if (current) current.parentElement.scrollLeft = current.offsetLeft - (innerWidth - current.offsetWidth) / 2 - 20;
if (parts.length) {
  keepUp(Math.min(...parts.map((part) => Number(part.dataset.live))));
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}
