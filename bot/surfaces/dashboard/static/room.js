// The room's composer, its buttons, and the bot's answers.

import { askAbout, onFiles } from "./dropping.js";
import { address, refresh, showLocalTimes } from "./live.js";
import { meetSomeone, speaker } from "./people.js";

const [room, composer, text, intent, menu, answer, trouble, progress, scroll, picker] = [
  "main", "composer", "text", "intent", "menu", "answer", "trouble", "progress", "scroll", "file",
].map((id) => document.getElementById(id));

const here = room.dataset.address;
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

// Resolves once the request is taken or refused, to the response if it was taken or asks a question.
async function send(target, request) {
  tell(trouble, "");
  const response = await fetch(target, request).catch(() => null);
  if (response?.status === 422) return response;
  if (!response?.ok) return tell(trouble, (await response?.text()) ?? "OnRecord is not answering. Is it still running?");
  // A reply follows its claim within moments.
  for (const delay of [0, 300]) setTimeout(refresh, delay);
  return response;
}

// Answers are a line of JSON each, and may go on arriving after someone else has been chosen.
async function showAnswers(response, asker) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const lines = (pending + piece.value).split("\n");
    pending = lines.pop();
    for (const line of lines) {
      if (speaker().id === asker) show(JSON.parse(line).html);
    }
  }
}

function show(html) {
  answer.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.children);
  showLocalTimes(answer);
  answer.scrollIntoView({ block: answer.offsetHeight > scroll.clientHeight ? "start" : "end" });
}

// One after another, so that a claim cannot overtake the ballot that was typed before it.
function act(deed) {
  const person = speaker();
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ ...person, ...deed }) };
  return (turn = turn.then(async () => {
    const response = await send(here, request);
    if (response) showAnswers(response, person.id).catch(() => tell(trouble, "The answer was cut short."));
    return response;
  }));
}

async function write(how, words) {
  answer.replaceChildren();
  if (how.do === "say" && !how.thread) goToTheLatest();
  return act({ ...how, text: words });
}

// An edit borrows the composer, and gives back the draft that was in it.
function aimAt(next) {
  if (aim.do === "edit") text.value = aim.draft;
  aim = next.do === "edit" ? { ...next, draft: text.value } : next;
  intent.hidden = !next.label;
  intent.firstElementChild.textContent = next.label ?? "";
}

async function upload(files, options = {}) {
  const [largest, most] = [Number(room.dataset.largestDrop), Number(room.dataset.mostFiles)];
  if (!files.length) return tell(trouble, "There is no file in that.");
  if (files.length > most || files.reduce((sum, [, file]) => sum + file.size, 0) > largest) {
    return tell(trouble, `The room takes ${largest >> 20} MB and ${most} files at once. For more, use \`onrecord import\`.`);
  }
  const what = files.length > 1 ? `${files.length} files` : files[0][0];
  const isSound = files.some(([, file]) => /^(audio|video)/.test(file.type));
  tell(progress, isSound ? `Listening to ${what}. The first time, the speech model is downloaded…` : `Reading ${what}…`);
  goToTheLatest();
  const body = new FormData();
  for (const [path, file] of files) body.append("file", file, path);
  const response = await send(`${here}?${new URLSearchParams({ ...speaker(), ...options })}`, { method: "PUT", body });
  tell(progress, "");
  const outcome = (await response?.json()) ?? {};
  if (outcome.ask) {
    const chosen = await askAbout(outcome);
    if (chosen) await upload(files, { ...options, ...chosen });
  } else if (outcome.html) {
    sessionStorage.setItem("summary", outcome.html);
    location.assign(outcome.go ?? here);
  }
}

const wordsOf = (message) => message.querySelector(".text, .card p").textContent;

const deeds = {
  "ask-to-remove": () => document.getElementById("removal").showModal(),
  cancel: () => (aimAt({ do: "say" }), text.focus()),
  record: (_, message) => act({ do: "record", message: message.dataset.message }),
  check: (_, message) => act({ do: "check", message: message.dataset.message }),
  close: (button) => button.closest("dialog").close(),
  delete: (_, message) => act({ do: "delete", message: message.dataset.message }),
  demo: () => act({ do: "demo" }),
  dismiss: () => (answer.replaceChildren(), text.focus()),
  edit(_, message) {
    aimAt({ do: "edit", message: message.dataset.message, label: `Editing ${message.dataset.sender}'s message` });
    text.value = wordsOf(message);
    text.focus();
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
  remove: async () => (await send(here, { method: "DELETE" })) && location.assign("/room"),
  reply(_, message) {
    const { thread, sender } = message.dataset;
    const to = sender ? `${sender}: ${wordsOf(message).slice(0, 200)}` : "a deleted message";
    aimAt({ do: "say", thread, label: `Replying in the thread to ${to}` });
    text.focus();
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
  if (await write(was, words)) return;
  // Put back as it was, so that trying again does the same thing.
  const since = was.do === "edit" ? "" : text.value;
  aimAt(was);
  text.value = [words, since].filter(Boolean).join("\n");
});

text.addEventListener("keydown", (event) => {
  if (event.key === "Escape") deeds.cancel();
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    if (text.value.trim()) composer.requestSubmit();
  }
});

document.getElementById("person").addEventListener("change", () => answer.replaceChildren());
onFiles(upload, (words) => tell(trouble, words));

addEventListener("pagehide", () => sessionStorage.setItem(`draft ${here}`, JSON.stringify({ aim, words: text.value })));
const draft = JSON.parse(sessionStorage.getItem(`draft ${here}`));
if (draft) {
  text.value = draft.aim.draft ?? "";
  aimAt(draft.aim);
  text.value = draft.words;
}

const tab = document.querySelector(".top [aria-current]");
if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - tab.parentElement.offsetLeft - 40;
document.querySelector(".sought")?.scrollIntoView({ block: "center" });
const summary = sessionStorage.getItem("summary");
sessionStorage.removeItem("summary");
if (summary) show(summary);
