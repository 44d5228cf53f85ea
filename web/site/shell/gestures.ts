/** In widths of the canvas, from its middle, with y pointing down. */
export interface Point {
  x: number;
  y: number;
}

export interface Move extends Point {
  dx: number;
  dy: number;
}

export interface Gestures {
  /** The pointer has moved, pressed or not, or an arrow key has moved a pointer of its own. It asks for no frame. */
  onMove?: (move: Move) => unknown;
  /** A drag, or an arrow key. */
  onDrag?: (move: Move) => unknown;
  /** The wheel, a pinch, a double click, or the keys + and -. */
  onZoom?: (around: Point, factor: number) => unknown;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = { '+': 1.5, '=': 1.5, '-': 1 / 1.5 };
const KEY_STEP = 0.04;

/** Calls the handlers that are set on the result, and `onChange` after a drag or a zoom. */
export function watchGestures(canvas: HTMLCanvasElement, onChange: () => void): Gestures {
  const gestures: Gestures = {};
  const pointers = new Map<number, Point & { isPressed: boolean }>();
  let keyPointer: Point = { x: 0, y: 0 };

  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return { x: (clientX - left - width / 2) / width, y: (clientY - top - height / 2) / width };
  };
  const zoom = (event: Event, around: Point, factor: number): void => {
    if (!gestures.onZoom) return;
    event.preventDefault();
    gestures.onZoom(around, factor);
    onChange();
  };
  const drag = (move: Move): void => {
    if (!gestures.onDrag) return;
    gestures.onDrag(move);
    onChange();
  };

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { ...pointOf(event), isPressed: true });
  };
  canvas.onpointerleave = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const now = { ...pointOf(event), isPressed: event.buttons > 0 };
    const before = pointers.get(event.pointerId) ?? now;
    pointers.set(event.pointerId, now);
    // A mouse that rests on the picture makes no pinch with a finger.
    const other = now.isPressed && [...pointers.values()].find((point) => point !== now && point.isPressed);
    if (other) {
      const gap = ({ x, y }: Point): number => Math.max(Math.hypot(x - other.x, y - other.y), 0.01);
      return zoom(event, other, gap(now) / gap(before));
    }
    const move = { x: now.x, y: now.y, dx: now.x - before.x, dy: now.y - before.y };
    gestures.onMove?.(move);
    if (event.buttons) drag(move);
  };
  canvas.onwheel = (event) => zoom(event, pointOf(event), Math.exp(-event.deltaY / 400));
  canvas.ondblclick = (event) => zoom(event, pointOf(event), 3);
  document.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [factor, arrow] = [ZOOM_KEYS[event.key], ARROWS[event.key]];
    if (factor) zoom(event, { x: 0, y: 0 }, factor);
    // Elsewhere the arrows scroll the page, or work a control.
    if (!arrow || event.target !== canvas) return;
    event.preventDefault();
    const [dx, dy] = [arrow[0] * KEY_STEP, arrow[1] * KEY_STEP];
    const within = (value: number, limit: number): number => Math.min(Math.max(value, -limit), limit);
    keyPointer = { x: within(keyPointer.x + dx, 0.48), y: within(keyPointer.y + dy, 0.3) };
    gestures.onMove?.({ ...keyPointer, dx, dy });
    // The keys move the view, and so the picture goes the other way.
    drag({ x: 0, y: 0, dx: -dx, dy: -dy });
  };
  return gestures;
}
