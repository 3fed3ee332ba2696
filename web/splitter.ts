const [LEAST, MOST, STEP] = [15, 90, 3];

/** Lets pointer and arrow keys move a separator, which sets `--share` of its parent: the percentage before it. */
export function makeSplitter(separator: HTMLElement, initialShare: number): void {
  const parent = separator.parentElement!;
  const isVertical = separator.ariaOrientation === "vertical";
  const place = (wanted: number): void => {
    const share = Math.min(Math.max(wanted, LEAST), MOST);
    parent.style.setProperty("--share", `${share}%`);
    separator.ariaValueNow = share.toFixed();
  };
  place(initialShare);

  separator.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    separator.setPointerCapture(event.pointerId);
  });
  separator.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!separator.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = parent.getBoundingClientRect();
    place(100 * (isVertical ? (clientX - left) / width : (clientY - top) / height));
  });
  separator.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -STEP, ArrowUp: -STEP, ArrowRight: STEP, ArrowDown: STEP }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    place(Number(separator.ariaValueNow) + step);
  });
}
