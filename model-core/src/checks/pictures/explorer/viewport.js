// Zooms and pans a picture. Its frame scrolls, so fingers, wheels and keys pan it as they do a page.

const SMALLEST_SCALE = 0.5;
const SMALLEST_UNASKED_SCALE = 0.8;
const LARGEST_SCALE = 2.5;
const ZOOM_STEP = 1.25;
// In pixels. A shorter drag is a click.
const SHORTEST_DRAG = 4;

class Viewport {
  constructor(frame) {
    this.frame = frame;
    this.sizer = frame.appendChild(html("div", {}));
    // The scale that the reader chose.
    this.chosen = null;
    this.connectMouse();
    this.connectFingers();
  }

  // The picture is laid out at its own size. Unless it `mayShrink`, it stays at that.
  show(picture, mayShrink) {
    if (this.sizer.firstChild !== picture) this.sizer.replaceChildren(picture);
    [this.width, this.height] = [picture.clientWidth, picture.clientHeight];
    const across = Math.min(this.frame.clientWidth / this.width, 1);
    const unasked = this.whole >= SMALLEST_UNASKED_SCALE ? this.whole : Math.max(across, SMALLEST_UNASKED_SCALE);
    this.scaleTo(this.chosen ?? (mayShrink ? unasked : 1));
  }

  get whole() {
    return Math.min(this.frame.offsetWidth / this.width, this.frame.offsetHeight / this.height, 1.2);
  }

  scaleTo(scale) {
    this.scale = Math.max(SMALLEST_SCALE, Math.min(scale, LARGEST_SCALE));
    this.sizer.style.cssText = `width: ${Math.floor(this.width * this.scale)}px; height: ${Math.floor(this.height * this.scale)}px`;
    this.sizer.firstChild.style.transform = `scale(${this.scale})`;
  }

  // What is at the point, by default the middle, stays there.
  zoomBy(factor, point) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    const { x, y } = point ?? { x: left + width / 2, y: top + height / 2 };
    const [before, old] = [this.sizer.getBoundingClientRect(), this.scale];
    this.scaleTo(old * factor);
    this.chosen = this.scale;
    const [after, ratio] = [this.sizer.getBoundingClientRect(), this.scale / old];
    this.frame.scrollBy(after.left + (x - before.left) * ratio - x, after.top + (y - before.top) * ratio - y);
  }

  fit() {
    this.zoomBy(this.whole / this.scale);
  }

  // Centres the element, unless all of it is in sight.
  bringIntoSight(element) {
    const [it, view] = [element, this.frame].map((each) => each.getBoundingClientRect());
    const shift = (low, high) => (it[low] >= view[low] && it[high] <= view[high] ? 0 : (it[low] + it[high] - view[low] - view[high]) / 2);
    this.frame.scrollBy(shift("left", "right"), shift("top", "bottom"));
  }

  connectMouse() {
    const { frame } = this;
    let grip = null;
    frame.addEventListener("pointerdown", (event) => {
      const isOnScrollbar = event.target === frame && (event.offsetX >= frame.clientWidth || event.offsetY >= frame.clientHeight);
      if (event.pointerType !== "mouse" || event.button !== 0 || isOnScrollbar) return;
      grip = { x: event.x, y: event.y, left: frame.scrollLeft, top: frame.scrollTop };
    });
    frame.addEventListener("pointermove", (event) => {
      if (event.buttons !== 1) grip = null;
      if (!grip || (Math.hypot(event.x - grip.x, event.y - grip.y) < SHORTEST_DRAG && !frame.hasPointerCapture(event.pointerId))) return;
      // The click that ends the drag then goes to the frame, and not to a box.
      frame.setPointerCapture(event.pointerId);
      frame.scrollTo(grip.left + grip.x - event.x, grip.top + grip.y - event.y);
    });
    // A pinch on a touchpad comes as this too.
    frame.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.max(-25, Math.min(event.deltaY, 25)) / 100), event);
    }, { passive: false });
  }

  connectFingers() {
    let spread = null;
    const pinch = (event) => {
      const [a, b] = event.touches;
      const [old, now] = [spread, b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : null];
      spread = now;
      if (!old || !now || event.type !== "touchmove") return;
      if (event.cancelable) event.preventDefault();
      this.zoomBy(now / old, { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 });
    };
    for (const type of ["touchstart", "touchmove", "touchend"]) this.frame.addEventListener(type, pinch, { passive: false });
  }
}

