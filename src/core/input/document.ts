import * as jsonc from 'jsonc-parser';
import { type FieldPath, InputError, refuse, rewriteRefusal } from './errors.ts';
import { type InputFile, readText } from './files.ts';
import { MAX_NESTING } from './validate.ts';

const MAX_DOCUMENT_MEGABYTES = 64;
const OPTIONS = { allowTrailingComma: true };

const SYNTAX_FAULTS: Record<string, string> = {
  InvalidSymbol:
    'unexpected characters; keys and text need straight double quotes, and true, false and null lower case',
  InvalidNumberFormat: 'a malformed number',
  PropertyNameExpected: 'expected a key in double quotes; a decimal takes a point, not a comma',
  ValueExpected: 'expected a value',
  ColonExpected: 'expected a colon',
  CommaExpected: 'expected a comma before this',
  CloseBraceExpected: 'expected a closing }',
  CloseBracketExpected: 'expected a closing ]',
  EndOfFileExpected: 'unexpected text after the closing bracket',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'text is missing its closing quote',
  UnexpectedEndOfNumber: 'a number is cut short',
  InvalidUnicode: 'a backslash starts an escape; write paths with / or \\\\',
  InvalidEscapeCharacter: 'a backslash starts an escape; write paths with / or \\\\',
  InvalidCharacter: 'text holds a tab or another control character',
};

/** A JSON file that may hold comments and trailing commas, and knows the line of each of its fields. */
export class JsonDocument {
  readonly value: unknown;

  constructor(
    readonly name: string,
    readonly text: string,
  ) {
    this.checkSyntax();
    this.value = jsonc.parse(text, [], OPTIONS);
  }

  static read(file: InputFile): JsonDocument {
    return new JsonDocument(file.name, readText(file, MAX_DOCUMENT_MEGABYTES));
  }

  /** For a document that a program hands over, as an object or as text. With no file, faults name only the field. */
  static of(config: object | string): JsonDocument {
    const exactly = (key: string, value: unknown) =>
      typeof value === 'number' && !Number.isFinite(value)
        ? refuse(key, `must be a finite number, not ${value}`)
        : value;
    return new JsonDocument('', typeof config === 'string' ? config : JSON.stringify(config, exactly));
  }

  /** Runs `work`, which may be asynchronous, and gives any refusal of a field this file's name and the field's line. */
  locating<Result>(work: () => Result): Result {
    return rewriteRefusal(work, (error) => this.located(error));
  }

  /** A refusal of one of this file's fields, with the file's name and the field's line. */
  located(error: InputError): InputError {
    const { file, path } = error.place;
    if (file) return error;
    return new InputError(error.reason, { file: this.name, line: path && this.lineOf(path), path }, error.code);
  }

  /** The line of a field or, for one that was left out, of the nearest object around it. */
  private lineOf(path: FieldPath): number {
    let node = jsonc.parseTree(this.text, [], OPTIONS);
    for (const key of path) {
      const child = node && jsonc.findNodeAtLocation(node, [key]);
      if (!child) break;
      node = child;
    }
    return this.text.slice(0, node?.offset ?? 0).split(/\r\n?|\n/).length;
  }

  private checkSyntax(): void {
    const fail = (reason: string, lineFromZero: number): never => {
      throw new InputError(reason, { file: this.name, line: lineFromZero + 1 });
    };
    const openKeys: Set<string>[] = [];
    const begin = (_offset: number, _length: number, line: number) => {
      if (openKeys.push(new Set()) > MAX_NESTING) fail(`nested more than ${MAX_NESTING} levels deep`, line);
    };
    const end = () => void openKeys.pop();
    const visitor: jsonc.JSONVisitor = {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty(key, _offset, _length, line) {
        const keys = openKeys[openKeys.length - 1];
        if (key === '__proto__') fail('"__proto__" cannot be a key', line);
        if (keys.has(key) && !key.startsWith('_')) fail(`"${key}" is given twice; keep one`, line);
        keys.add(key);
      },
      onError: (code, _offset, _length, line) => fail(SYNTAX_FAULTS[jsonc.printParseErrorCode(code)], line),
    };
    jsonc.visit(this.text, visitor, OPTIONS);
  }
}
