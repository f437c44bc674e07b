// Whom one writes as: those who have been active in the channel, and anyone added since.

import { address, refresh } from "./live.js";

const menu = document.getElementById("person");
const newcomer = document.getElementById("newcomer");
const memory = `person ${document.getElementById("main").dataset.address}`;
const added = JSON.parse(sessionStorage.getItem("added")) ?? [];

export function speaker() {
  const option = menu.selectedOptions[0];
  return { id: option.value, name: option.dataset.name, bot: option.dataset.bot === "true" };
}

export function meetSomeone() {
  newcomer.querySelector("form").reset();
  newcomer.showModal();
}

function offer({ id, name, bot }) {
  const known = [...menu.options].find((option) => option.value === id);
  const option = known ?? menu.appendChild(new Option(bot ? `${name} (agent)` : name, id));
  if (!known) Object.assign(option.dataset, { name, bot });
  return option;
}

function offerTheActive() {
  for (const { value, dataset } of document.querySelectorAll("#people option")) {
    offer({ id: value, name: dataset.name, bot: dataset.bot === "true" });
  }
}

function noteChoice() {
  sessionStorage.setItem(memory, JSON.stringify(speaker()));
  address.searchParams.set("reader", menu.value);
  refresh();
}

newcomer.addEventListener("submit", ({ target }) => {
  const name = target.elements.called.value.trim().replace(/^@/, "").replace(/\s+/g, " ");
  const same = [...menu.options].find((option) => option.dataset.name.toLowerCase() === name.toLowerCase());
  if (!same) added.push({ id: name.toLowerCase(), name, bot: target.elements.bot.checked });
  sessionStorage.setItem("added", JSON.stringify(added));
  (same ?? offer(added.at(-1))).selected = true;
  menu.dispatchEvent(new Event("change"));
  setTimeout(() => document.getElementById("text").focus());
});
menu.addEventListener("change", noteChoice);
document.addEventListener("refreshed", offerTheActive);

offerTheActive();
added.forEach(offer);
const last = JSON.parse(sessionStorage.getItem(memory));
if (last || !menu.options.length) offer(last ?? { id: "guest", name: "Guest", bot: false }).selected = true;
noteChoice();
