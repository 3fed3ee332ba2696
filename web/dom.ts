// Makes elements. Strings become text nodes, so nothing that a user wrote is ever read as markup.
export type Child = Node | string | false | null | undefined;

const present = (children: Child[]): (Node | string)[] =>
  children.filter((child): child is Node | string => Boolean(child));

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className !== "") made.className = className;
  made.append(...present(children));
  return made;
}

export function svg(tag: string, attributes: Record<string, string | number>, ...children: Child[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...present(children));
  return made;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

export const byId = <Found extends HTMLElement = HTMLElement>(id: string): Found =>
  document.getElementById(id) as Found;

/** What a panel says when it has nothing to show. */
export const placeholder = (text: string): HTMLElement => element("p", "placeholder", text);

/** Runs `action` once calls have paused. */
export function debounced(action: () => void): (delay: number) => void {
  let timer = 0;
  return (delay) => {
    clearTimeout(timer);
    timer = window.setTimeout(action, delay);
  };
}
