/** Strokes on a square of 16. */
const PATHS = {
  brush: 'M14 2 7.5 8.5M7.5 8.5c-2-1-4 .5-4 2.5 0 1.5-1 2-1.5 2.5 3 .8 7-.5 5.5-5z',
  fill: 'm7 2 5.5 5.5-5 5L2 7l4-4M2.5 7.5h10M13.5 11c.7 1 1 1.5 1 2a1 1 0 0 1-2 0c0-.5.3-1 1-2z',
  pick: 'm8.5 4 3.5 3.5M10 5.5 12.5 3M9.2 4.8 3 11l-.5 2.5L5 13l6.2-6.2',
  eraser: 'M6 13.5h8M6 13.5 2 9.5l7-7 5 5-6 6M5 6.5l5 5',
  undo: 'M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7',
  redo: 'm10.5 3 3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3',
  copy: 'M5.5 5.5h8v8h-8zM10.5 2.5h-8v8',
  rock: 'M2 12.5 3.5 6 8 3l4.5 2.5 1.5 7zM3.5 6l5 2 4-2.5M8.5 8l-1 4.5',
  walk: 'M8.5 2.3h.01M8 5 7 9.5 9.5 11l.5 3M7 9.5 5 14M8 5 5 6.5 4.5 8.5M8 5l1.5 2.5 2 .5',
  profile: 'M1.5 12 5 5.5l3 4 2.5-2.5 4 5',
  plus: 'M8 3v10M3 8h10',
  close: 'm4 4 8 8M12 4l-8 8',
  up: 'm4 10 4-4 4 4',
  down: 'm4 6 4 4 4-4',
  trash: 'M3 4.5h10M6 4.5v-2h4v2M4.5 4.5l.5 9h6l.5-9',
  eye: 'M1.5 8C4.5 2.7 11.5 2.7 14.5 8 11.5 13.3 4.5 13.3 1.5 8zM6.3 8a1.7 1.7 0 1 0 3.4 0 1.7 1.7 0 1 0-3.4 0',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  split: 'M2 3.5h12v9H2zM8 3.5v9',
  dice: 'M4 2h8l2 2v8l-2 2H4l-2-2V4zM5 5.3h.6M7.7 8h.6M10.4 10.7h.6',
  download: 'M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10',
  keyboard: 'M1.5 4h13v8h-13zM4.5 6.7h.01M8 6.7h.01M11.5 6.7h.01M5.5 9.5h5',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
