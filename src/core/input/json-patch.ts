/** Edits to JSON text that leave its comments, its layout and all other values as they were typed. */
import * as jsonc from 'jsonc-parser';
import type { FieldPath } from './errors.ts';

const WIDEST_LINE = 100;
const INDENT = '  ';

const nodeAt = (text: string, path: FieldPath): jsonc.Node | undefined => {
  const root = jsonc.parseTree(text, [], { allowTrailingComma: true });
  return root && jsonc.findNodeAtLocation(root, [...path]);
};

/** Undefined for a field that is not there. */
export function valueAt(text: string, path: FieldPath): unknown {
  const node = nodeAt(text, path);
  return node && jsonc.getNodeValue(node);
}

const replaced = (text: string, { offset, length }: jsonc.Node, next: string): string =>
  text.slice(0, offset) + next + text.slice(offset + length);

/** A line break, and the indentation of the line that an offset is on. */
function breakAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
  return (text.includes('\r\n') ? '\r\n' : '\n') + line.slice(0, line.length - line.trimStart().length);
}

/** A value on one line or, if that would be long, with a line for each member. */
function written(value: unknown, lineBreak: string): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => (isList ? '' : `${JSON.stringify(key)}: `) + written(member, lineBreak + INDENT));
  const [open, close] = isList ? '[]' : '{}';
  const padding = isList || members.length === 0 ? '' : ' ';
  const line = open + padding + members.join(', ') + padding + close;
  if (line.length <= WIDEST_LINE) return line;
  return open + members.map((member) => lineBreak + INDENT + member).join(',') + lineBreak + close;
}

/** A member of an object or list, with the comments above it and those that end its line. */
interface Member {
  above: string;
  body: string;
  after: string;
}

const COMMENT = String.raw`/\*[^]*?\*/|//[^\r\n]*`;
const COMMENT_OR_COMMA = new RegExp(`${COMMENT}|,`, 'g');
const REST_OF_LINE = new RegExp(String.raw`^(?:[ \t]*(?:${COMMENT}))*`);

/** An object or list, taken apart so that members move with their comments while the spacing stays in place. */
class Container {
  readonly members: Member[] = [];
  /** The white space before each member. */
  private readonly gaps: string[] = [];
  private head = '';
  private foot = '';
  private hasTrailingComma = false;
  private readonly lineBreak: string;

  constructor(
    private readonly text: string,
    private readonly node: jsonc.Node,
  ) {
    this.lineBreak = breakAt(text, node.offset);
    let from = node.offset + 1;
    for (const child of [...(node.children ?? []), null]) {
      this.hasTrailingComma = false;
      const between = text
        .slice(from, child?.offset ?? node.offset + node.length - 1)
        .replace(COMMENT_OR_COMMA, (found) => {
          this.hasTrailingComma ||= found === ',';
          return found === ',' ? '' : found;
        });
      const [ending] = REST_OF_LINE.exec(between) as RegExpExecArray;
      const rest = between.slice(ending.length);
      if (this.members.length > 0) this.members[this.members.length - 1].after = ending;
      else this.head = ending;
      if (!child) {
        this.foot = rest;
        break;
      }
      from = child.offset + child.length;
      const above = rest.trimStart();
      this.gaps.push(rest.slice(0, rest.length - above.length));
      this.members.push({ above, body: text.slice(child.offset, from), after: '' });
    }
  }

  insert(index: number, value: unknown, key?: string): void {
    const { gaps, lineBreak } = this;
    const isFirstLine =
      gaps.length === 0 && (this.foot.includes('\n') || (key === undefined && typeof value === 'object'));
    if (isFirstLine && !this.foot.includes('\n')) this.foot = this.foot.trimEnd() + lineBreak;
    const like = isFirstLine ? lineBreak + INDENT : (gaps.at(-1) ?? '');
    const ownLine = /\r?\n[ \t]*$/.exec(like)?.[0];
    if (key !== undefined && gaps.length === 0) this.foot ||= ' ';
    gaps.push(ownLine ?? (gaps.length === 0 && key === undefined ? '' : ' '));
    const body = (key === undefined ? '' : `${JSON.stringify(key)}: `) + written(value, ownLine ?? lineBreak);
    this.members.splice(index, 0, { above: '', body, after: '' });
  }

  /** An item's comments go with it. A key's stay, since they may speak of its neighbours too. */
  remove(index: number): void {
    const [{ above, after }] = this.members.splice(index, 1);
    const [gap] = this.gaps.splice(Math.min(Math.max(index, 1), this.gaps.length - 1), 1);
    const comments = [above.trim(), after.trim()].filter((comment) => comment && this.node.type === 'object');
    const lineBreak = gap.includes('\n') ? gap : this.lineBreak + INDENT;
    const next = this.members[index];
    if (next) next.above = [...comments, next.above].join(lineBreak);
    else if (comments.length > 0) {
      const foot = /^[ \t]*\r?\n/.test(this.foot) ? this.foot : this.lineBreak + this.foot.trimStart();
      this.foot = ['', ...comments].join(lineBreak) + foot;
    } else if (this.members.length === 0 && !this.foot.trim()) this.foot = '';
  }

  toText(): string {
    const { text, node, members, gaps } = this;
    let inside = this.head;
    let ending = this.head;
    // A line comment would swallow whatever came next on its line.
    const spaced = (gap: string, lineBreak: string) =>
      ending.includes('//') && !/^[ \t]*[\r\n]/.test(gap) ? lineBreak + gap.trimStart() : gap;
    for (const [index, { above, body, after }] of members.entries()) {
      const comma = index < members.length - 1 || this.hasTrailingComma ? ',' : '';
      inside += spaced(gaps[index], this.lineBreak + INDENT) + above + body + comma + after;
      ending = after;
    }
    const closing = spaced(this.foot, this.lineBreak) + text[node.offset + node.length - 1];
    return replaced(text, node, text[node.offset] + inside + closing);
  }
}

function changed(text: string, node: jsonc.Node, change: (container: Container) => void): string {
  const container = new Container(text, node);
  change(container);
  return container.toText();
}

/** Sets a field, making any objects on the way to it. `undefined` removes it; an index past a list's end appends. */
export function setValue(text: string, path: FieldPath, value: unknown): string {
  const node = nodeAt(text, path);
  if (value === undefined) return node ? removed(text, node) : text;
  if (node) return withValue(text, node, path, value);
  const [parentPath, key] = [path.slice(0, -1), path[path.length - 1]];
  const parent = nodeAt(text, parentPath);
  const isKey = typeof key === 'string';
  if (parent?.type !== (isKey ? 'object' : 'array'))
    return setValue(text, parentPath, isKey ? { [key]: value } : [value]);
  return changed(text, parent, (each) => each.insert(each.members.length, value, isKey ? key : undefined));
}

/** A list that keeps its length is set item by item, which spares the comments inside it. */
function withValue(text: string, node: jsonc.Node, path: FieldPath, value: unknown): string {
  if (JSON.stringify(jsonc.getNodeValue(node)) === JSON.stringify(value)) return text;
  if (Array.isArray(value) && node.type === 'array' && node.children?.length === value.length) {
    return value.reduce<string>((patched, item, index) => setValue(patched, [...path, index], item), text);
  }
  return replaced(text, node, written(value, breakAt(text, node.offset)));
}

function removed(text: string, node: jsonc.Node): string {
  const member = node.parent?.type === 'property' ? node.parent : node;
  const parent = member.parent as jsonc.Node;
  return changed(text, parent, (each) => each.remove((parent.children as jsonc.Node[]).indexOf(member)));
}

/** The value, its place and its comments stay. A key that has the new name already is removed. */
export function renameKey(text: string, objectPath: FieldPath, from: string, to: string): string {
  if (!nodeAt(text, [...objectPath, from])) return text;
  const cleared = setValue(text, [...objectPath, to], undefined);
  return replaced(
    cleared,
    nodeAt(cleared, [...objectPath, from])?.parent?.children?.[0] as jsonc.Node,
    JSON.stringify(to),
  );
}

export function insertItem(text: string, listPath: FieldPath, index: number, value: unknown): string {
  const list = nodeAt(text, listPath);
  if (list?.type !== 'array') return setValue(text, listPath, [value]);
  return changed(text, list, (each) => each.insert(index, value));
}

/** Moves an item, with its comments, so that it ends up at index `to`. */
export const moveItem = (text: string, listPath: FieldPath, from: number, to: number): string =>
  changed(text, nodeAt(text, listPath) as jsonc.Node, ({ members }) =>
    members.splice(to, 0, ...members.splice(from, 1)),
  );
