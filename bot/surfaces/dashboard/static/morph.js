// Make one element like another by changing only what differs, so that focus, selection and what was opened all stay.

export function morph(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const named = new Map([...old.children].filter((child) => child.id).map((child) => [child.id, child]));
  const kept = new Set([...fresh.children].map((child) => child.id));
  for (const [id, child] of named) {
    if (!kept.has(id)) child.remove();
  }
  let next = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    let match = wanted.id ? named.get(wanted.id) : next;
    if (match?.nodeName !== wanted.nodeName || (match.id || "") !== (wanted.id || "")) match = null;
    if (!match) {
      old.insertBefore(wanted, next);
      continue;
    }
    // Moving an element would take its focus away, so whatever stands before it gives way instead.
    while (next && next !== match) next = drop(next);
    if (!next) old.append(match);
    next = match.nextSibling;
    if (match.nodeType !== Node.ELEMENT_NODE) {
      if (match.nodeValue !== wanted.nodeValue) match.nodeValue = wanted.nodeValue;
    } else if (!match.isEqualNode(wanted)) {
      morph(match, wanted);
    }
  }
  while (next) next = drop(next);
}

function drop(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}
