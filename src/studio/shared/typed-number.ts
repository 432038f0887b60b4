/** What a field makes of its text. */
export type Reading<Value> = { value: Value } | { problem: string };

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}([,\s'])\d{3}(\1\d{3})*([.,]\d*)?$/;

/** A number as people type it: with a decimal comma, or with its thousands grouped. Empty text is undefined. */
export function readNumber(typed: string): Reading<number | undefined> {
  const text = typed.trim().replace('−', '-');
  if (text === '') return { value: undefined };
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text))
    return { problem: `could be ${text.replace(',', '')} or ${Number(text.replace(',', '.'))}; type one of those` };
  const [, separator, , decimals] = GROUPED.exec(text) ?? [];
  const plain = (separator && decimals?.[0] !== separator ? text.replaceAll(separator, '') : text).replace(',', '.');
  const value = Number(plain);
  return DECIMAL.test(plain) && Number.isFinite(value) ? { value } : { problem: 'must be a number, such as 0.25' };
}
