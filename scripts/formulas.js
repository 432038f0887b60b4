// A `*.formula.ts` states arithmetic once, as TypeScript that runs as it is. This writes it again for the kernels, on two
// float64 lanes, and for shaders. It may hold numbers, and functions of numbers that are made of `const` and `return`.
import { parse } from 'acorn';
import { transformSync } from 'esbuild';

const LANES = {
  ...{ '+': 'add', '-': 'sub', '*': 'mul', '/': 'div', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' },
  ...{ abs: 'abs', sqrt: 'sqrt', floor: 'floor', round: 'nearest', min: 'pmin', max: 'pmax' },
};
const asFloat = (value) => (/[.e]/.test(`${value}`) ? `${value}` : `${value}.0`);

/** Where JavaScript's `min` and `max` give NaN, these give their first value. */
const SIMD = {
  import: (names, from) => `import { ${names} } from '${from.replace(/\.ts$/, '')}';`,
  constant: (name, value) => `export const ${name}: f64 = ${value};`,
  function: (name, parameters, lines) =>
    `@inline export function ${name}(${parameters.map((each) => `${each}: v128`)}): v128 { ${lines} }`,
  let: 'const',
  named: (name) => `<f64>${name}`,
  spread: (constant) => `f64x2.splat(${constant})`,
  negate: (value) => `f64x2.neg(${value})`,
  operate: (operator, left, right) => `f64x2.${LANES[operator]}(${left}, ${right})`,
  builtIn: (name, values) => `f64x2.${LANES[name]}(${values})`,
  choose: (test, yes, no) => `v128.bitselect(${yes}, ${no}, ${test})`,
};

/** A shader includes the formulas and constants that these import. It has `clamp` already, for vectors too. */
const WGSL = {
  import: () => '',
  constant: (name, value) => `const ${name} = ${value};`,
  function: (name, parameters, lines) =>
    name === 'clamp' ? '' : `fn ${name}(${parameters.map((each) => `${each}: f32`)}) -> f32 { ${lines} }`,
  let: 'let',
  named: (name) => `f32(${name})`,
  spread: (constant) => constant,
  negate: (value) => `(-${value})`,
  operate: (operator, left, right) => `(${left} ${operator} ${right})`,
  builtIn: (name, values) => `${name}(${values})`,
  choose: (test, yes, no) => `select(${no}, ${yes}, ${test})`,
};

function translate(source, path, language) {
  const { code } = transformSync(source, { loader: 'ts' });
  const refuse = ({ start, end }) => {
    throw new SyntaxError(`${path}: a formula cannot hold "${code.slice(start, end)}"`);
  };
  const ofMath = ({ object, property }) => object?.name === 'Math' && property.name;
  /** Many plain words are reserved in WGSL. */
  const localOf = ({ name }) => `${name}_`;

  /** Code for a part that is the same in every lane, or else nothing. Constants are named in capitals. */
  function constantOf(node) {
    if (typeof node.value === 'number') return asFloat(node.value);
    if (ofMath(node) === 'PI') return `${Math.PI}`;
    if (node.type === 'Identifier') return /^[A-Z]/.test(node.name) ? language.named(node.name) : undefined;
    const parts = { UnaryExpression: [node.argument], BinaryExpression: [node.left, node.right] }[node.type];
    if (parts && !(parts.length === 1 ? node.operator === '-' : LANES[node.operator])) refuse(node);
    const [first, second] = parts?.map(constantOf) ?? [];
    if (parts?.length === 1) return first && `(${node.operator}${first})`;
    return first && second && `(${first} ${node.operator} ${second})`;
  }

  function codeOf(node) {
    const { type, operator, left, right, callee } = node;
    if (constantOf(node)) return language.spread(constantOf(node));
    if (type === 'Identifier') return localOf(node);
    if (type === 'UnaryExpression') return language.negate(codeOf(node.argument));
    if (operator === '/' && constantOf(right))
      return language.operate('*', codeOf(left), language.spread(`(1.0 / ${constantOf(right)})`));
    if (type === 'BinaryExpression') return language.operate(operator, codeOf(left), codeOf(right));
    if (node.test) return language.choose(...[node.test, node.consequent, node.alternate].map(codeOf));
    if (callee?.name) return `${callee.name}(${node.arguments.map(codeOf)})`;
    if (callee && LANES[ofMath(callee)] && node.arguments.length < 3)
      return language.builtIn(ofMath(callee), node.arguments.map(codeOf));
    return refuse(node);
  }

  function lineOf(node) {
    if (node.type === 'ReturnStatement') return `return ${codeOf(node.argument)};`;
    const [{ id, init }] = node.kind === 'const' ? node.declarations : refuse(node);
    return `${language.let} ${localOf(id)} = ${codeOf(init)};`;
  }

  function declare(name, node) {
    if (!node.params) return language.constant(name, constantOf(node) ?? refuse(node));
    const lines = node.body.body?.map(lineOf) ?? [`return ${codeOf(node.body)};`];
    return language.function(name, node.params.map(localOf), lines.join(' '));
  }

  return parse(code, { ecmaVersion: 'latest', sourceType: 'module' })
    .body.map((statement) => {
      const node = statement.declaration ?? statement;
      const imported = node.type === 'ImportDeclaration' && node.specifiers.map(({ local }) => local.name);
      if (imported) return language.import(imported, node.source.value);
      if (node.type === 'FunctionDeclaration') return declare(node.id.name, node);
      const [{ id, init }] = node.kind === 'const' ? node.declarations : refuse(node);
      return declare(id.name, init);
    })
    .join('\n');
}

export const simdOf = (source, path) => translate(source, path, SIMD);
export const wgslOf = (source, path) => translate(source, path, WGSL);
