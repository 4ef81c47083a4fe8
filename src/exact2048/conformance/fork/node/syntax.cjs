// Parses a script, lists its expressions, and rewrites it so that any of them can be watched or changed as it runs.
// No line break is added or removed, so an error still names the line of the user's file.
"use strict";

const vm = require("node:vm");

const HOOKS = "exact2048$";
const WATCHED = new Set([
  ...["Identifier", "Literal", "TemplateLiteral"],
  ..."Array Assignment Binary Call Chain Conditional Logical Member New Object Unary Update"
    .split(" ")
    .map((kind) => `${kind}Expression`),
]);

const acorn = {};

/** Takes the source of the Acorn parser. Without it, scripts run as they are, and no line is found. */
function useParser(code) {
  vm.compileFunction(code ?? "", ["exports", "module"])(acorn, {});
}

/** Whether the node at `key` of its parent is read for its value, so that a call may stand in its place. */
function isRead(node, key) {
  const { parent } = node;
  if (parent.inChain && key === "object") return false;
  switch (parent.type) {
    case "ExpressionStatement":
      return !parent.directive;
    case "UnaryExpression":
      return parent.operator !== "delete" && !(parent.operator === "typeof" && node.type === "Identifier");
    case "BinaryExpression":
    case "LogicalExpression":
      return true;
    case "Property":
      return parent.parent.type === "ObjectExpression" && key === "value";
    case "MemberExpression":
      return key === "property" && parent.computed;
    case "ArrayPattern":
    case "ChainExpression":
    case "RestElement":
    case "UpdateExpression":
      return false;
    default:
      return /^(argument|arguments|elements|expressions|init|test|right|body|consequent|alternate|update)$/.test(key);
  }
}

/** Whether its value only chooses what runs next. The tests of loops are left out. */
function isCondition(node, key) {
  const { parent } = node;
  if (parent.type === "LogicalExpression") return key === "left" || parent.isCondition;
  return key === "test" && ["IfStatement", "ConditionalExpression"].includes(parent.type);
}

/** Whether its value is thrown away. Minifiers turn statements into `a, b` and `a && b`. */
function isStatement(node, key) {
  const { parent } = node;
  if (parent.type === "SequenceExpression") return parent.isStatement || parent.expressions.at(-1) !== node;
  if (["LogicalExpression", "ConditionalExpression"].includes(parent.type)) {
    return parent.isStatement && key !== "left" && key !== "test";
  }
  return parent.type === "ExpressionStatement";
}

/** The conditions in its function that must hold, or must not, for it to run: pairs of a node and true or false. */
function guardsOf(node, key) {
  const { parent } = node;
  if (parent.type.includes("Function")) return [];
  if (key === "consequent" || key === "alternate") {
    return parent.type === "SwitchCase" ? parent.guards : [...parent.guards, [parent.test, key === "consequent"]];
  }
  const isGuarded = parent.type === "LogicalExpression" && key === "right" && parent.isStatement;
  return isGuarded ? [...parent.guards, [parent.left, parent.operator === "&&"]] : parent.guards;
}

/** Gives `script` its syntax tree and its `expressions`, outermost first. One that cannot be parsed gets none. */
function parse(script) {
  script.expressions = [];
  try {
    const sourceType = script.isModule ? "module" : "script";
    script.tree = acorn.parse(script.code, { ecmaVersion: "latest", locations: true, sourceType });
  } catch {
    return script;
  }
  (function visit(parent) {
    for (const [key, children] of Object.entries(parent)) {
      if (["parent", "owner", "guards", "script"].includes(key)) continue;
      for (const child of [children].flat()) {
        if (typeof child?.type !== "string") continue;
        // In `{ x }`, the key and the value may be one node.
        const node = parent.shorthand && key === "key" ? { ...child } : child;
        Object.assign(node, { parent, script, owner: parent.type.includes("Function") ? parent : parent.owner });
        node.inChain = parent.type === "ChainExpression" || (parent.inChain && ["object", "callee"].includes(key));
        node.isCondition = isCondition(node, key);
        node.isStatement = isStatement(node, key);
        node.guards = guardsOf(node, key);
        if (WATCHED.has(node.type) && isRead(node, key)) script.expressions.push(node);
        visit(node);
      }
    }
  })(Object.assign(script.tree, { guards: [] }));
  return script;
}

/** The script's code, with each expression that `isWatched` passed through the hooks `enter` and `leave`. */
function rewrite(script, isWatched) {
  // Each edit is [from, to, text]. At one place, what ends comes before what begins, and inner ends come first.
  const [openings, closings] = [[], []];
  const surround = ({ start, end }, before, after) => {
    openings.push([start, start, before]);
    closings.unshift([end, end, after]);
  };
  for (const node of script.expressions) {
    if (isWatched(node)) {
      const key = node.parent.shorthand ? `${node.name}:` : "";
      surround(node, ` ${key}${HOOKS}.leave(${node.id}, ${HOOKS}.enter(${node.id}) || (`, "))");
    }
    const { type, callee } = node;
    if (type === "NewExpression" && (node.arguments.length >= 3 || callee.name === "GameManager")) {
      surround(callee, `(${HOOKS}.constructs(`, "))");
    }
  }
  const edits = [...closings, ...openings, ...(script.isModule && script.tree ? moduleEdits(script) : [])];
  let [code, done] = ["", 0];
  for (const [from, to, text] of edits.sort((a, b) => a[0] - b[0])) {
    code += script.code.slice(done, Math.max(done, from)) + text;
    done = to;
  }
  return code + script.code.slice(done);
}

/** Turns a module into a function that is given what it imports and returns what it exports. */
function moduleEdits({ code, tree }) {
  const [edits, imports, exports] = [[], [], []];
  const blank = (from, to, text) => edits.push([from, to, text + code.slice(from, to).replace(/./g, "")]);
  for (const node of tree.body.filter(({ type }) => /^(Import|Export)/.test(type))) {
    const { declaration, source, specifiers = [] } = node;
    const origin = source && `imported(${source.raw})`;
    if (node.type === "ImportDeclaration") {
      imports.push(origin);
      for (const { type, local, imported } of specifiers) {
        const member = type === "ImportNamespaceSpecifier" ? "" : `.${imported?.name ?? "default"}`;
        imports.push(`const ${local.name} = ${origin}${member}`);
      }
    } else if (node.type === "ExportDefaultDeclaration") {
      exports.push(`default: ${declaration.id?.name ?? `${HOOKS}default`}`);
    } else if (node.type === "ExportAllDeclaration") {
      exports.push(`...${origin}`);
    } else {
      const declared = declaration ? (declaration.declarations ?? [declaration]) : [];
      exports.push(...declared.flatMap(({ id }) => id.name ?? []));
      exports.push(
        ...specifiers.map(({ local, exported }) => `${exported.name}: ${origin ? `${origin}.` : ""}${local.name}`),
      );
    }
    const isUnnamed = node.type === "ExportDefaultDeclaration" && !declaration.id;
    blank(node.start, declaration?.start ?? node.end, isUnnamed ? `const ${HOOKS}default = ` : ";");
  }
  const opening = `(function (imported) { "use strict"; ${imports.join("; ")};`;
  return [[-1, 0, opening], ...edits, [code.length, code.length, `\n;return { ${exports.join(", ")} }; })`]];
}

module.exports = { HOOKS, parse, rewrite, useParser };
