export { InputError } from './input/errors.ts';
