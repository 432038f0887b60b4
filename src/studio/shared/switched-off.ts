/**
 * A layer or output that is switched off stays in the file as comment lines, which every reader skips. The editor works
 * on the file *unfolded*: with those lines as JSON again, and a mark inside each item that is off.
 */
import * as jsonc from 'jsonc-parser';
import type { FieldPath } from '../../core/input/errors.ts';

export const SWITCHABLE_LISTS: FieldPath[] = [['layers'], ['albedo', 'layers'], ['outputs']];

/** Stored in users' files, so it must never change. */
const PREFIX = '//off| ';
const MARK = '/*switched off*/';
const OPTIONS = { allowTrailingComma: true };
const [COMMA, LINE_COMMENT, END] = [5, 12, 17];

const spliced = (text: string, at: number, length: number, insert = '') =>
  text.slice(0, at) + insert + text.slice(at + length);

function itemsOf(text: string, list: FieldPath): jsonc.Node[] {
  const root = jsonc.parseTree(text, [], OPTIONS);
  const node = root && jsonc.findNodeAtLocation(root, [...list]);
  return node?.type === 'array' ? (node.children ?? []) : [];
}

/** Last first, so that changing one moves none that is still to come. */
const allItemsOf = (text: string) =>
  SWITCHABLE_LISTS.flatMap((list) => itemsOf(text, list)).sort((a, b) => b.offset - a.offset);

const isMarked = (text: string, item: jsonc.Node) => text.startsWith(MARK, item.offset + 1);

/** Just past an item's comma, if it has one. */
function commaEnd(text: string, item: jsonc.Node): number | undefined {
  const scanner = jsonc.createScanner(text, true);
  scanner.setPosition(item.offset + item.length);
  return scanner.scan() === COMMA ? scanner.getPosition() : undefined;
}

function readingOf(text: string): string | undefined {
  const errors: jsonc.ParseError[] = [];
  const value = jsonc.parse(text, errors, OPTIONS);
  return errors.length === 0 ? JSON.stringify(value) : undefined;
}

/** If the lines were spoilt by hand, they stay plain comments. */
export function unfolded(stored: string): string {
  if (!stored.includes(PREFIX)) return stored;
  const lines: { from: number; to: number }[] = [];
  let text = '';
  const scanner = jsonc.createScanner(stored);
  for (let token = scanner.scan(); token !== END; token = scanner.scan()) {
    const typed = stored.slice(scanner.getTokenOffset(), scanner.getPosition());
    const isOff = token === LINE_COMMENT && typed.startsWith(PREFIX.trimEnd());
    const from = text.length;
    text += isOff ? typed.slice(PREFIX.length) : typed;
    if (isOff) lines.push({ from, to: text.length });
  }
  for (const item of allItemsOf(text)) {
    // It is natural to delete the comma before a comment at a list's end.
    if (item !== item.parent?.children?.at(-1) && !commaEnd(text, item))
      text = spliced(text, item.offset + item.length, 0, ',');
    if (item.type === 'object' && lines.some(({ from, to }) => from <= item.offset && item.offset < to))
      text = spliced(text, item.offset + 1, 0, MARK);
  }
  return readingOf(text) !== undefined && readingOf(folded(text)) === readingOf(stored) ? text : stored;
}

/** The text to store. */
export function folded(text: string): string {
  if (!text.includes(MARK)) return text;
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  let stored = text;
  for (const item of allItemsOf(text).filter((each) => isMarked(text, each))) {
    const end = commaEnd(text, item) ?? item.offset + item.length;
    const before = text.slice(text.lastIndexOf('\n', item.offset) + 1, item.offset);
    const indent = before.slice(0, before.length - before.trimStart().length);
    const body = spliced(text.slice(item.offset, end), 1, MARK.length).replace(
      /(\r\n?|\n)([ \t]*)/g,
      (_, ending, own) => ending + own.slice(0, indent.length) + PREFIX + own.slice(indent.length),
    );
    const opening = before === indent ? '' : lineBreak + indent;
    const closing = /^[ \t]*(\/\/|\r|\n)/.test(stored.slice(end)) ? '' : lineBreak + indent;
    stored = spliced(stored, item.offset, end - item.offset, opening + PREFIX + body + closing);
  }
  return stored;
}

/** For each item of a list in unfolded text, whether it is on. */
export const switchesOf = (text: string, list: FieldPath): boolean[] =>
  itemsOf(text, list).map((item) => !isMarked(text, item));

/** Switches an item of unfolded text. */
export function switched(text: string, list: FieldPath, index: number, isOn: boolean): string {
  const item = itemsOf(text, list)[index];
  if (item?.type !== 'object') return text;
  return spliced(text, item.offset + 1, isMarked(text, item) ? MARK.length : 0, isOn ? '' : MARK);
}

export const startsWith = (path: FieldPath, start: FieldPath): boolean => start.every((key, at) => path[at] === key);

/** Where a field of the stored file is in the unfolded text. */
export function unfoldedPath(text: string, path: FieldPath): FieldPath {
  const list = SWITCHABLE_LISTS.find((each) => startsWith(path, each) && path.length > each.length);
  if (!list) return path;
  const indices = switchesOf(text, list).flatMap((isOn, index) => (isOn ? index : []));
  return path.with(list.length, indices[path[list.length] as number]);
}
