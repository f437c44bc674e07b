// Files and folders that are dropped or picked, and the questions that reading them raises.

const [room, picker, question] = ["main", "file", "question"].map((id) => document.getElementById(id));

// A [path, file] pair for each file in or under an entry.
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...done) => entry.file(...done))]];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...done) => reader.readEntries(...done))).length; ) {
    for (const child of batch.filter(({ name }) => !name.startsWith("."))) found.push(...(await filesIn(child)));
  }
  return found;
}

// What comes from another program, not from a disk, has no entry.
function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry ? filesIn(entry) : file ? [[file.name, file]] : [];
}

export function onFiles(take, complain) {
  picker.addEventListener("change", () => {
    take([...picker.files].map((file) => [file.name, file]));
    picker.value = "";
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      room.classList.toggle("dropping", name === "dragover");
      if (name !== "drop") return;
      Promise.all([...event.dataTransfer.items].map(filesOf)).then(
        (lists) => take(lists.flat()),
        (error) => complain(`The browser could not read what was dropped: ${error.message}`),
      );
    });
  }
}

// Resolves to the options that were chosen, or to null if the question was dismissed.
export async function askAbout({ cause, ask }) {
  const form = question.querySelector("form");
  form.reset();
  form.querySelector("#cause").textContent = cause;
  for (const part of form.querySelectorAll("fieldset")) part.disabled = !ask.includes(part.name);
  question.returnValue = "";
  question.showModal();
  await new Promise((resolve) => question.addEventListener("close", resolve, { once: true }));
  return question.returnValue ? Object.fromEntries([...new FormData(form)].filter(([, value]) => value)) : null;
}
