import { expect, test } from 'vitest';
import { readNumber } from './typed-number.ts';

test('a number is read as it was meant, or refused', () => {
  const meant = {
    '0,12': 0.12,
    '0,125': 0.125,
    '1,5': 1.5,
    '1.200': 1.2,
    '1,200.5': 1200.5,
    '1,200,000': 1.2e6,
    '1 200,5': 1200.5,
    '−3e2': -300,
    ' ': undefined,
  };
  for (const [text, value] of Object.entries(meant)) expect(readNumber(text), text).toEqual({ value });
  for (const text of ['1,200', '-12,345', '1,20,0', '1,200,5', '1.200,5', '2 m', '1 2', '0x10', '1e999', '-'])
    expect(readNumber(text), text).toHaveProperty('problem');
});
