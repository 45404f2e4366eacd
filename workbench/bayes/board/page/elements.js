// Builds the page. A child that is a string becomes text, so no label is ever read as markup.

function make(kind, properties = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (tag === "button") element.type = "button";
  if (classes.length) element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

function stretch(element, from, to) {
  Object.assign(element.style, { left: `${100 * from}%`, width: `${100 * (to - from)}%` });
  return element;
}
