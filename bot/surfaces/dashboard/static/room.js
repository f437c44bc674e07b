// The room's composer, its buttons, and files that are dropped on it.

import { address, refresh, showLocalTimes } from "./live.js";
import { meetSomeone, speaker } from "./people.js";

const [room, composer, text, intent, menu, answer, trouble, progress, scroll, picker] = [
  "main", "composer", "text", "intent", "menu", "answer", "trouble", "progress", "scroll", "file",
].map((id) => document.getElementById(id));

let aim = { do: "say" }; // what sending will do
let menuFor = null;
let turn = Promise.resolve();

function tell(place, words) {
  place.textContent = words;
  place.hidden = !words;
}

function goToTheLatest() {
  address.searchParams.delete("message");
  history.replaceState(null, "", location.pathname);
  scroll.scrollTop = scroll.scrollHeight;
}

// Resolves once the request is taken or refused. Its answers, a line of JSON each, may go on arriving.
async function send(target, request) {
  tell(trouble, "");
  let response;
  try {
    response = await fetch(target, request);
  } catch {
    tell(trouble, "OnRecord is not answering. Is it still running?");
    return false;
  }
  if (!response.ok) {
    tell(trouble, await response.text());
    return false;
  }
  showAnswers(response).catch(() => tell(trouble, "The answer was cut short."));
  // A reply follows its claim within moments.
  for (const delay of [0, 300]) setTimeout(refresh, delay);
  return true;
}

async function showAnswers(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const lines = (pending + piece.value).split("\n");
    pending = lines.pop();
    for (const { html, go } of lines.map((line) => JSON.parse(line))) {
      if (go) return location.assign(go);
      answer.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.children);
      showLocalTimes(answer);
      answer.scrollIntoView({ block: answer.offsetHeight > scroll.clientHeight ? "start" : "end" });
    }
  }
}

// One after another, so that a claim cannot overtake the ballot that was typed before it.
function act(deed) {
  const body = JSON.stringify({ ...speaker(), ...deed });
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  return (turn = turn.then(() => send(room.dataset.address, request)));
}

async function write(how, words) {
  answer.replaceChildren();
  if (how.do === "say" && !how.thread) goToTheLatest();
  return act({ ...how, text: words });
}

function aimAt(next, label = "") {
  if (aim.do === "edit") text.value = "";
  aim = next;
  intent.hidden = !label;
  intent.firstElementChild.textContent = label;
  text.focus();
}

async function upload(file) {
  const largest = Number(room.dataset.largestFile);
  if (file.size > largest) {
    return tell(trouble, `${file.name}: the room takes ${largest >> 20} MB; for more, use \`onrecord import\``);
  }
  const isSound = /^(audio|video)/.test(file.type);
  tell(progress, isSound ? `Listening to ${file.name}. The first time, the speech model is downloaded…` : `Reading ${file.name}…`);
  goToTheLatest();
  const query = new URLSearchParams({ ...speaker(), file: file.name });
  await send(`${room.dataset.address}?${query}`, { method: "PUT", body: file });
  tell(progress, "");
}

const wordsOf = (message) => message.querySelector(".text").textContent;

const deeds = {
  cancel: () => aimAt({ do: "say" }),
  check: (_, message) => act({ do: "check", message: message.dataset.message }),
  close: (button) => button.closest("dialog").close(),
  delete: (_, message) => act({ do: "delete", message: message.dataset.message }),
  demo: () => act({ do: "demo" }),
  dismiss: () => (answer.replaceChildren(), text.focus()),
  edit(_, message) {
    aimAt({ do: "edit", message: message.dataset.message }, `Editing ${message.dataset.sender}'s message`);
    text.value = wordsOf(message);
  },
  meet: meetSomeone,
  menu(button, message) {
    menuFor = message;
    menu.showPopover();
    const { right, top, bottom } = button.getBoundingClientRect();
    const fitsBelow = bottom + menu.offsetHeight + 8 < innerHeight;
    menu.style.left = `${Math.max(8, right - menu.offsetWidth)}px`;
    menu.style.top = `${fitsBelow ? bottom + 4 : Math.max(8, top - menu.offsetHeight - 4)}px`;
  },
  pick: () => picker.click(),
  press: ({ dataset }) => act({ do: "press", action: dataset.action, value: dataset.value, thread: dataset.thread || null }),
  react: ({ dataset }, message) => act({ do: "react", message: message.dataset.message, emoji: dataset.emoji }),
  reply(_, message) {
    const { thread, sender } = message.dataset;
    aimAt({ do: "say", thread }, `Replying in the thread to ${sender}: ${wordsOf(message).slice(0, 200)}`);
  },
  save({ dataset }) {
    const content = Uint8Array.from(atob(dataset.content), (letter) => letter.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: dataset.name }).click();
  },
  suggest: (button) => write({ do: "say" }, button.textContent),
};

room.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (!button) return;
  button.closest(":popover-open")?.hidePopover();
  deeds[button.dataset.do](button, button.closest("#menu") ? menuFor : button.closest("[data-message]"));
});

composer.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [words, was] = [text.value, aim];
  if (!words.trim()) return;
  text.value = "";
  if (was.do === "edit") aimAt({ do: "say" });
  if (!(await write(was, words))) text.value ||= words;
});

text.addEventListener("keydown", (event) => {
  if (event.key === "Escape") deeds.cancel();
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    if (text.value.trim()) composer.requestSubmit();
  }
});

picker.addEventListener("change", async () => {
  if (picker.files[0]) await upload(picker.files[0]);
  picker.value = "";
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    room.classList.toggle("dropping", name === "dragover");
    if (name === "drop") upload(event.dataTransfer.files[0]);
  });
}

document.querySelector(".sought")?.scrollIntoView({ block: "center" });
