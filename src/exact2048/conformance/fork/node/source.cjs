// A fork's scripts: which of them its page loads, and how to quote them.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");
const { parse, rewrite } = require("./syntax.cjs");

const LONGEST_LINE = 160;
const LONGEST_EXCERPT = 80;
const MOST_LINES = 6;
const CONTROLS = /<!--[^]*?-->|(<input\b[^>]*>)|(<select\b[^>]*>)([^]*?)<\/select/gi;
const SEVERAL_STATEMENTS = /Program|Block|Function|Sequence|VariableDeclaration|ForStatement/;

class Source {
  /** Every script, modules that are only imported too, and every expression in them by its `id`. */
  scripts = [];
  expressions = [];
  notes = new Set();

  constructor(folder) {
    this.folder = folder;
    const page = path.join(folder, "index.html");
    const html = this.#isFile(page) ? fs.readFileSync(page, "utf8") : "";
    this.options = [...optionsIn(html)];
    this.loaded = this.#inPage(page, html);
    if (!this.scripts.some(({ file }) => file !== page) && !this.loaded.some(startsGame))
      this.loaded = this.#inFolder();
    this.usesPromises = this.scripts.some(({ code }) => /\b(Promise|async)\b/.test(code));
  }

  /** The scripts compiled, with the expressions that `isWatched` passed through the hooks. */
  compile(isWatched) {
    const compiled = (script) => {
      try {
        return new vm.Script(rewrite(script, isWatched), { filename: script.file });
      } catch (error) {
        return error; // a browser, too, reports it and goes on to the next script
      }
    };
    return new Map(this.scripts.map((script) => [script, compiled(script)]));
  }

  name(file) {
    return path.relative(this.folder, file).split(path.sep).join("/");
  }

  /** The lines of an expression. Of a very long line, as in minified code, only the part around it is quoted. */
  quote(node) {
    const { script, loc } = node;
    const count = loc.end.line - loc.start.line < MOST_LINES ? loc.end.line - loc.start.line + 1 : 1;
    return script.lines.slice(loc.start.line - 1, loc.start.line - 1 + count).map((text, n) => {
      const quoted = { file: this.name(script.file), line: loc.start.line + n, column: null, code: text.trim() };
      if (quoted.code.length <= LONGEST_LINE) return quoted;
      let around = node;
      const isShort = ({ type, start, end }) => end - start <= LONGEST_EXCERPT && !SEVERAL_STATEMENTS.test(type);
      while (!around.isStatement && isShort(around.parent)) around = around.parent;
      const [from, to] = n ? [0, Infinity] : [around.start, around.end].map((at) => at - node.start + loc.start.column);
      const code = text.slice(Math.max(from, 0), Math.min(to, from + LONGEST_LINE));
      return { ...quoted, column: Math.max(from, 0) + 1, code };
    });
  }

  /** An error in words, with the innermost line of the fork that it came through. */
  describe(error) {
    for (const frame of String(error?.stack).split("\n")) {
      for (const { file, lines } of this.scripts) {
        const code = lines[parseInt(frame.split(`${file}:`)[1]) - 1]?.trim();
        if (!code) continue;
        const place = `${this.name(file)}:${parseInt(frame.split(`${file}:`)[1])}`;
        return `${error}, at ${place}` + (code.length > LONGEST_LINE ? "" : ` (${code})`);
      }
    }
    return String(error);
  }

  /** Only what lies in the folder counts, links followed. */
  #isFile(file) {
    const isInside = (one) => path.relative(this.folder, one).split(path.sep)[0] !== "..";
    if (isInside(file) && !fs.existsSync(file)) return false;
    try {
      if (isInside(file) && isInside(fs.realpathSync.native(file))) return fs.statSync(file).isFile();
    } catch {} // Node refuses to look outside
    this.notes.add(`${this.name(file)} was not loaded, since it lies outside the folder.`);
    return false;
  }

  /** The page's own scripts, in the order in which they run: files beside it, and code within it. */
  #inPage(page, html) {
    const [first, deferred] = [[], []];
    for (const match of html.matchAll(/<!--[^]*?-->|<script\b([^>]*)>([^]*?)<\/script\s*>/dgi)) {
      const [, attributes, code] = match;
      if (attributes === undefined) continue; // a comment
      const [type, address] = [attribute("type", attributes) || "javascript", attribute("src", attributes)];
      if (!/(java|ecma)script|module/i.test(type)) continue;
      const isModule = type === "module";
      // Blanks in place of the markup before it keep the page's line and column numbers.
      const within = () => this.#add(page, isModule, html.slice(0, match.indices[2][0]).replace(/./g, " ") + code);
      const script = address === undefined ? within() : this.#at(address, page, isModule);
      if (script) (isModule || (address && /\sdefer\b/i.test(attributes)) ? deferred : first).push(script);
    }
    return [...first, ...deferred];
  }

  /** Without a page that names the game's scripts, all that there are, with the one that starts the game last. */
  #inFolder() {
    const home = path.join(this.folder, fs.existsSync(path.join(this.folder, "js", "/")) ? "js" : "");
    const names = fs.readdirSync(home).filter((name) => name.endsWith(".js"));
    const files = names.sort().map((name) => path.join(home, name));
    const scripts = files.filter((file) => this.#isFile(file)).map((file) => this.#add(file, false));
    return scripts.sort((a, b) => startsGame(a) - startsGame(b));
  }

  #at(address, beside, isModule) {
    const name = address.replace(/[?#].*/, "").replaceAll("%20", " ");
    const base = path.join(name.startsWith("/") ? this.folder : path.dirname(beside), name);
    const file = isModule
      ? [base, `${base}.js`].find((one) => /\.m?js$/.test(one) && this.#isFile(one))
      : this.#isFile(base) && base;
    return file && (this.scripts.find((script) => script.file === file) ?? this.#add(file, isModule));
  }

  #add(file, isModule, code = fs.readFileSync(file, "utf8")) {
    const script = parse({ file, isModule, code, lines: code.split(/\r\n|[\n\r\u2028\u2029]/), imports: new Map() });
    this.scripts.push(script);
    for (const node of script.expressions) node.id = this.expressions.push(node) - 1;
    for (const { source } of script.tree?.body ?? []) {
      if (source) script.imports.set(source.value, this.#at(source.value, file, true));
    }
    return script;
  }
}

function attribute(name, tag) {
  return new RegExp(`\\s${name}\\s*=\\s*(?:"([^"]*)|'([^']*)|([^\\s>]*))`, "i").exec(tag)?.slice(1).join("");
}

/** The page's inputs and drop-down lists by their ids, as they are before the player touches them. */
function* optionsIn(html) {
  for (const [, input, select, list = ""] of html.matchAll(CONTROLS)) {
    const checked = /\schecked\b/i.test(input);
    if (input) yield [attribute("id", input), { value: attribute("value", input) ?? "", checked }];
    const entries = [...list.matchAll(/(<option\b[^>]*>)([^<]*)/gi)];
    if (!entries.length) continue;
    const options = entries.map(([, tag, text]) => ({ value: attribute("value", tag) ?? text.trim(), text }));
    const selected = entries.findIndex(([, tag]) => /\sselected\b/i.test(tag));
    const selectedIndex = Math.max(0, selected);
    yield [attribute("id", select), { options, selectedIndex, value: options[selectedIndex].value }];
  }
}

function startsGame({ code }) {
  return /new\s+GameManager\b/.test(code);
}

module.exports = { Source };
