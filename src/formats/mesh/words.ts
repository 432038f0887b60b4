import { InputError } from '../../core/input/errors.ts';
import type { InputFile } from '../../core/input/files.ts';

const BLOCK_BYTES = 1 << 22;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)([ed][+-]?\d+)?$/i;
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const [SPACE, NO_BREAK_SPACE, HASH, MINUS, POINT, ZERO, BACKSLASH] = [...' \u00a0#-.0\\'].map((letter) =>
  letter.charCodeAt(0),
);

const isBlank = (code: number): boolean => code <= SPACE || code === NO_BREAK_SPACE;

/**
 * A cursor over the lines and words of a text mesh, which may be larger than any string. A # starts a comment,
 * and a backslash that ends a line joins the next one to it.
 */
export class Words {
  /** The line in hand, from 1. */
  line = 0;
  private readonly decoder = new TextDecoder();
  private bytesRead = 0;
  /** Whole lines, each ended by a line feed. */
  private text = '';
  /** The start of a line that the last block cut short. */
  private rest = '';
  private at = 0;
  private lineEnd = -1;
  private hasCommas: boolean | undefined;

  /** In a table, commas part the numbers too, so long as its decimal mark is a point. */
  constructor(
    private readonly file: InputFile,
    private readonly isTable = false,
  ) {}

  fail(reason: string, line = this.line): never {
    throw new InputError(reason, { file: this.file.name, line });
  }

  /** Moves to the next line that holds a word. False at the end of the file. */
  nextLine(): boolean {
    while (this.advance()) if (this.hasWord()) return true;
    return false;
  }

  /** Whether the line holds another word. */
  hasWord(): boolean {
    for (;;) {
      while (this.at < this.lineEnd && isBlank(this.text.charCodeAt(this.at))) this.at++;
      const code = this.text.charCodeAt(this.at);
      if (this.at >= this.lineEnd || code === HASH) return false;
      if (!this.continuesAt(this.at)) return true;
      if (!this.advance()) return false;
    }
  }

  startsWithLetter(): boolean {
    return this.hasWord() && this.text[this.at] >= 'A';
  }

  /** The line's next word; empty if there is none. */
  word(): string {
    if (!this.hasWord()) return '';
    const start = this.at;
    this.skipWord();
    return this.text.slice(start, this.at);
  }

  /** The line's next word as a number. With `endMark`, the word from that character code on is passed over. */
  number(what: string, endMark = -1): number {
    if (!this.hasWord()) this.fail(`the line ends where ${what} should be`);
    const { text, at: start } = this;
    const sign = text.charCodeAt(start) === MINUS ? -1 : 1;
    const firstDigit = sign < 0 ? start + 1 : start;
    let digits = 0;
    let point = -1;
    let end = firstDigit;
    for (; ; end++) {
      const code = text.charCodeAt(end);
      if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
      else if (code === POINT && point < 0) point = end;
      else break;
    }
    this.at = end;
    this.skipWord();
    // Nearly every number is plain digits. One division then rounds it correctly (Clinger 1990), with no string made.
    const decimals = point < 0 ? 0 : end - point - 1;
    const isPlain = (end === this.at || text.charCodeAt(end) === endMark) && end - firstDigit > (point < 0 ? 0 : 1);
    if (isPlain && digits < 2 ** 53 && decimals < POWERS_OF_TEN.length)
      return (sign * digits) / POWERS_OF_TEN[decimals];
    return this.parse(text.slice(start, isPlain ? end : this.at), what);
  }

  private parse(word: string, what: string): number {
    // Fortran writes exponents with a D.
    const value = DECIMAL.test(word) ? Number(word.replace(/d/i, 'e')) : Number.NaN;
    if (Number.isFinite(value)) return value;
    const hint = /[,;]/.test(word) ? '; use a decimal point, and only spaces between numbers' : '';
    return this.fail(`expected ${what}, but found ${quoted(word)}${hint}`);
  }

  private continuesAt(at: number): boolean {
    if (this.text.charCodeAt(at) !== BACKSLASH) return false;
    let next = at + 1;
    while (next < this.lineEnd && isBlank(this.text.charCodeAt(next))) next++;
    return next === this.lineEnd;
  }

  private skipWord(): void {
    for (; ; this.at++) {
      const code = this.text.charCodeAt(this.at);
      if (isBlank(code) || code === HASH || (code === BACKSLASH && this.continuesAt(this.at))) return;
    }
  }

  private advance(): boolean {
    while (this.lineEnd + 1 >= this.text.length) {
      if (this.bytesRead >= this.file.size) return false;
      this.readBlock();
    }
    this.at = this.lineEnd + 1;
    this.lineEnd = this.text.indexOf('\n', this.at);
    this.line++;
    return true;
  }

  private readBlock(): void {
    if (this.rest.length > BLOCK_BYTES) this.fail('a line is longer than the limit of 4 MB', this.line + 1);
    const bytes = this.file.read(this.bytesRead, BLOCK_BYTES);
    this.bytesRead += BLOCK_BYTES;
    if (bytes.includes(0)) {
      throw new InputError('not UTF-8 text; save it with the UTF-8 encoding', { file: this.file.name });
    }
    const stream = this.bytesRead < this.file.size;
    const text = this.rest + this.decoder.decode(bytes, { stream }) + (stream ? '' : '\n');
    // A carriage return at the very end may be half of a CRLF.
    const cut = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r', text.length - 2)) + 1;
    this.text = text.slice(0, cut).replace(/\r\n?/g, '\n');
    this.hasCommas ??= this.isTable && /^[^#\n]*\d\.\d/m.test(this.text);
    if (this.hasCommas) this.text = this.text.replaceAll(',', ' ');
    this.rest = text.slice(cut);
    this.lineEnd = -1;
  }
}

/** A word of a user's file, as a message should show it. */
export const quoted = (word: string): string => JSON.stringify(word.length > 40 ? `${word.slice(0, 40)}…` : word);
