// Finds the lines that deal new tiles. Each finder experiments in `lab`, and tells `found`.
"use strict";

const { LEFT, RIGHT, SKIP, UP, ancestors, calls, move, nodesOf, runOnce, swap } = require("./experiments.cjs");

const MARKER = 512;
const OTHER_DRAWS = [0.001, 0.06, 0.3, 0.7, 0.94, 0.999];
const MOST_DRAWS = 24;
const NO_SPAWN = "No trial move ended with the slide of the original and one new tile.";

/** The one new tile after a scenario, if there is just one. */
function dealt(game, scenario) {
  const tiles = game?.tilesBeyond(scenario.slid);
  return tiles?.length === 1 ? tiles[0] : null;
}

/** Moves that bring a new tile: on an empty board, beside small tiles, and late in a game. */
function spawningMoves(lab) {
  const lastMove = (tiles, score) => {
    const rows = (column) => lab.board((x, y) => (y < lab.height - 1 ? tiles[(x + y) % 2] : x === column ? 64 : 0));
    return move(rows(1), rows(0), LEFT, score);
  };
  const turned = (rows) => rows.map((row) => [...row].reverse()).reverse();
  const early = lastMove([2, 8], 300);
  const all = [
    lab.swipe([0, 64], [64]),
    move(turned(early.rows), turned(early.slid), RIGHT, 300),
    lastMove([1024, 128], 100_000),
  ];
  return all.map((one, seed) => ({ ...one, seed })).filter((one) => lab.run(one)?.tilesBeyond(one.slid)?.length);
}

function opening(lab) {
  return { slid: lab.line([]), play: (game) => game.emit("restart") };
}

/** For each new tile of a scenario, the calls through which it came onto the board, innermost first. */
function placements(lab, scenario) {
  const tiles = lab.run(scenario)?.tilesBeyond(scenario.slid) ?? [];
  const written = ({ x, y }) => lab.writes(scenario, (game) => game.manager.grid.cells[x][y]).at(-1);
  return tiles.map(written).filter(Boolean).map(calls);
}

/** The calls that ask for a new tile in `ours`: the innermost that `theirs` does not go through as well. */
function requests(lab, ours, theirs) {
  const shared = theirs ? placements(lab, theirs).flat() : [];
  return placements(lab, ours).flatMap((chain) => chain.find((node) => !shared.includes(node)) ?? []);
}

/** The outermost expression of the same statement that carries the value too: `a ? 2 : 4` and not its `2`. */
function widest(event, carriers) {
  const inStatement = ({ node }) => node.owner === event.node.owner && node.start <= event.node.start;
  return [event, ...ancestors(event)].findLast((outer) => carriers.includes(outer) && inStatement(outer)).node;
}

function isInConstructor(event) {
  return ancestors(event).some(({ node }) => node.type === "NewExpression" && node.owner !== event.node.owner);
}

function within(node, outer) {
  return node.script === outer.script && node.start >= outer.start && node.end <= outer.end;
}

/** Whether it only reads a variable of its own function, and so passes on what another line chose. */
function readsLocal({ name, owner, script }) {
  const declares = ({ parent }) => parent.owner === owner && [parent.id?.name, parent.left?.name].includes(name);
  return Boolean(name && owner && (owner.params.some((one) => one.name === name) || script.expressions.some(declares)));
}

/** The value is followed back from the board: an expression carries it if a marker put there becomes the tile. */
function tracedChoices(lab, moves) {
  const [choices, carrying, tried] = [new Set(), new Set(), new Set()];
  // A game that draws its next tile in advance chooses this move's tile as it starts.
  const restarted = moves.map(({ before, play, ...rest }) => ({
    ...rest,
    play: (game) => [game.emit("restart"), before(game), play(game)],
  }));
  for (const scenario of [...restarted, opening(lab)]) {
    if (!restarted.includes(scenario)) tried.clear(); // the opening may have lines of its own
    const { game, events } = lab.trace(scenario);
    for (const { x, y, value: tile } of game?.tilesBeyond(scenario.slid)?.slice(0, 2) ?? []) {
      const arrived = (changed) => changed.tilesBeyond(scenario.slid) && changed.rows[y][x] === MARKER;
      // What ran before and carried nothing is tried again only in the functions that did carry.
      const owners = new Set([...carrying].map(({ owner }) => owner));
      const fresh = events.filter(({ node }) => !tried.has(node) || carrying.has(node) || owners.has(node.owner));
      const carriers = [...lab.carriers(scenario, swap(tile, MARKER), arrived, fresh)];
      for (const { node, value } of fresh) if (value === tile && carriers.length) tried.add(node);
      const outside = carriers.filter((event) => !isInConstructor(event));
      const picks = outside.filter(({ node }) => node.type === "ConditionalExpression" || node.computed);
      const first = carriers.slice(0, 1).filter(({ node }) => !readsLocal(node));
      for (const event of [...first, ...picks]) choices.add(widest(event, carriers));
      for (const { node } of outside) carrying.add(node);
    }
  }
  return [[...choices], [...carrying]];
}

/** Other expressions of the same functions that can supply the value, if need be with their conditions forced. */
function otherChoices(lab, moves, choices, carrying, isPlausible) {
  const found = [];
  for (const node of lab.source.expressions) {
    const isPassedOn = /^(Assignment|Call|New)Expression|VariableDeclarator|ReturnStatement/.test(node.parent.type);
    if (!isPassedOn || !isPlausible(node) || !carrying.some(({ owner }) => owner && within(node, owner))) continue;
    if (carrying.some((other) => within(other, node) || (node.name && node.name === other.name))) continue;
    if ([...choices, ...found].some((choice) => within(node, choice))) continue;
    const marked = [node, () => MARKER];
    const arrives = (...changes) => moves.some((one) => dealt(lab.run(one, ...changes), one)?.value === MARKER);
    if (arrives(marked) || (node.guards.length && arrives(marked, ...node.guards))) found.push(node);
  }
  return found;
}

/** Statements such as `value *= 2`, if leaving them out changes the tiles that are dealt. */
function adjustments(lab, moves, carrying) {
  const values = (...changes) => {
    const seen = [];
    const deal = (game) => seen.push([moves[0].before(game), moves[0].play(game), dealt(game, moves[0])?.value]);
    return lab.run({ play: (game) => Array.from({ length: 60 }, () => deal(game)) }, ...changes) && String(seen);
  };
  const isCarried = ({ left, owner }) =>
    left.name && carrying.some((one) => one.name === left.name && one.owner === owner);
  return lab.source.expressions
    .filter((node) => moves.length && node.type === "AssignmentExpression" && node.operator !== "=" && isCarried(node))
    .filter((node) => ![null, values()].includes(values([node, SKIP])));
}

/** Also gives `choices`, the ids of the expressions to force so as to fix the value. */
function spawnValue(lab, found) {
  const moves = spawningMoves(lab);
  const [traced, carrying] = tracedChoices(lab, moves);
  const gaveTile = new Map();
  for (const { before, play, seed } of moves) {
    const often = (game) => Array.from({ length: 20 }, () => [before(game), play(game)]);
    for (const { node, value } of lab.trace({ seed, play: often }).events) {
      gaveTile.set(node, gaveTile.get(node) || (typeof value === "number" && value > 1 && Math.log2(value) % 1 === 0));
    }
  }
  const others = otherChoices(lab, moves, traced, carrying, (node) => gaveTile.get(node) !== false);
  const [choices, idle] = [[...traced, ...others], others.filter((node) => !gaveTile.has(node))];
  found.choices = choices.map(({ id }) => id);
  found.cite([...traced, ...others.filter((node) => gaveTile.has(node))], "chooses the value");
  found.cite(idle, "chooses the value in a branch that the trial moves did not take", { ran: false });
  found.cite(adjustments(lab, moves, carrying), "changes the value after it is chosen");
  for (const choice of choices) {
    const rivals = choices.filter((one) => within(one, choice.owner ?? choice) || within(choice, one.owner ?? one));
    const allGuards = (node) => (node ? [...node.guards, ...allGuards(node.owner)] : []);
    const isCommon = ([test, truth]) =>
      rivals.every((one) => allGuards(one).some(([a, b]) => a === test && b === truth));
    const tests = choice.guards.filter((guard) => !isCommon(guard)).map(([test]) => test);
    found.cite(tests, "decides which line gives the value");
  }
  found.doubtIfNone(moves.length ? "No expression could be shown to supply the value." : NO_SPAWN);
  if (idle.length) {
    const places = new Set(idle.map((node) => `${lab.source.name(node.script.file)}:${node.loc.start.line}`));
    found.doubt(
      `The trial moves never ran ${[...places].join(", ")} unless forced to. ` +
        "Such a branch may need a rare position, or an option of the page, which the checker leaves as it is.",
    );
  }
}

/** The random numbers of a move, whoever made them, and whether changing each changes the tile's value or cell. */
function draws(lab, scenario) {
  const { game, events } = lab.trace(scenario);
  const usual = dealt(game, scenario);
  const isRandom = ({ value }) => typeof value === "number" && value > 0 && value < 1 && String(value).length > 7;
  const numbers = usual ? events.filter(isRandom) : [];
  const derived = new Set(numbers.filter(({ parent, value }) => parent?.value !== value).map(({ parent }) => parent));
  const firsts = new Map(numbers.map((event) => [event.value, event]).reverse());
  const isMade = (event) => firsts.get(event.value) === event && !derived.has(event) && event.node.type !== "Literal";
  const made = numbers.filter(isMade).slice(0, MOST_DRAWS);
  return made.map((source) => {
    const use = [source, ...ancestors(source)].findLast(({ value }) => value === source.value);
    const tiles = OTHER_DRAWS.flatMap((draw) => {
      const change = (value, n) => (n === use.occurrence ? draw : value);
      return dealt(lab.run(scenario, [use.node, change]), scenario) ?? [];
    });
    const steersValue = tiles.some(({ value }) => value !== usual.value);
    const steersCell = tiles.some(({ x, y }) => x !== usual.x || y !== usual.y);
    return { source, use, steersValue, steersCell, isBrowsers: game.browser.draws.includes(source.value) };
  });
}

function spawnCell(lab, found) {
  const [scenario] = spawningMoves(lab);
  if (!scenario) return found.doubt(NO_SPAWN);
  const all = draws(lab, scenario);
  const forValue = all.filter((draw) => draw.steersValue && !draw.steersCell).flatMap(({ use }) => calls(use));
  // Where both draws go through one helper, the choice is made by its caller.
  const shared = [...forValue, ...placements(lab, scenario).flat()];
  for (const { use } of all.filter(({ steersCell }) => steersCell)) {
    const own = [...new Set([use.node, ...calls(use)])].filter((node) => !shared.includes(node));
    found.cite(own.slice(0, 1), "makes the draw that picks the cell", { is_choice: true });
    found.cite(own.filter(({ owner }) => owner !== own[0].owner).slice(-1), "asks for that cell");
  }
  // With or without a draw, the cell is picked by the first expression that runs once and can send the tile elsewhere.
  const { game, events } = lab.trace(scenario);
  const tile = dealt(game, scenario);
  const other = { x: tile?.x === 1 && tile.y === 1 ? 0 : 1, y: 1 };
  const isAt = (cell, { x, y }) => cell?.x === x && cell.y === y;
  const sendAway = [(value) => isAt(value, tile), (value) => Object.assign(value, other)];
  const arrived = (changed) => isAt(dealt(changed, scenario), other);
  const [pick] = lab.carriers(scenario, sendAway, arrived, tile ? runOnce(events) : []);
  if (pick) found.cite([pick.node], "picks the cell", { is_choice: !found.lines.length });
  found.doubtIfNone("No draw and no single expression could be shown to pick the cell.");
}

/** Also gives `generator`: "browser", "crypto", "fixed seed" or "changing seed", if that can be told. */
function randomness(lab, found) {
  const moves = spawningMoves(lab);
  if (!moves.length) return found.doubt(NO_SPAWN);
  const steering = moves.flatMap((one) => draws(lab, one)).filter((draw) => draw.steersValue || draw.steersCell);
  if (!steering.length) return found.doubt("No number between 0 and 1 was seen to steer a new tile.");
  const own = steering.filter(({ isBrowsers }) => !isBrowsers);
  const drawing = [...moves, opening(lab)].flatMap((one) => lab.writes(one, ({ browser }) => browser.draws.length));
  found.cite(nodesOf(drawing), "calls Math.random");
  found.generator = own.length ? ownGenerator(lab, found, moves[0], own, steering) : "browser";
}

/** Cites the lines behind the fork's `own` draws, and tells what kind of generator they make. */
function ownGenerator(lab, found, scenario, own, steering) {
  const replaces = ({ node, value }, { browser }) =>
    node.type === "AssignmentExpression" && value === browser.math.random && value !== browser.random;
  const { game, events } = lab.trace({ ...opening(lab), fromLoad: true });
  found.cite(nodesOf(own.map(({ use }) => use)), "draws from the fork's own generator");
  found.cite(nodesOf(own.map(({ source }) => source)), "works out that generator's next number");
  found.cite(nodesOf(events.filter((event) => game && replaces(event, game))).slice(-1), "replaces Math.random");
  if (lab.writes(scenario, ({ browser }) => browser.cryptoCalls).length) return "crypto";
  if (lab.writes(scenario, ({ browser }) => browser.draws.length).length && own.length === steering.length) return null;
  // Another seed gives the page another Math.random and another time of day.
  const ownNumbers = (seed) => draws(lab, { ...scenario, seed }).filter(({ isBrowsers }) => !isBrowsers);
  const [first, second] = [1, 2].map((seed) => ownNumbers(seed)[0]?.source.value);
  return first !== undefined && first === second ? "fixed seed" : "changing seed";
}

function openingTiles(lab, found) {
  const scenario = { ...opening(lab), fromLoad: true };
  const count = (game) => game?.tilesBeyond(scenario.slid)?.length;
  const usual = count(lab.run(scenario));
  const carriers = [...lab.carriers(scenario, swap(usual, usual + 1), (game) => count(game) === usual + 1)];
  found.cite(nodesOf(carriers.slice(0, 1)), "sets the number of opening tiles");
  found.cite(nodesOf(carriers.slice(-1)), "counts them out");
  found.cite(requests(lab, opening(lab), spawningMoves(lab)[0]), "deals an opening tile");
  found.doubtIfNone("No call was seen to put a tile on the board of a new game.");
}

function blockedSwipe(lab, found) {
  const scenarios = [lab.swipe([64], [64]), lab.swipe([0, 64], [64]), lab.swipe([0, 64], [64], UP)];
  const asking = requests(lab, scenarios[1], opening(lab));
  const spawned = (game, { slid }) => (game.tilesBeyond(slid) ? game.tilesBeyond(slid).length > 0 : null);
  const tests = lab.switches(scenarios, spawned, (event) => !calls(event).some((node) => asking.includes(node)));
  found.cite(tests, "decides whether a new tile follows a swipe");
  found.cite(asking, "deals that tile");
  found.doubtIfNone("No one condition switches the new tile after a swipe on and off.", tests);
}

module.exports = { blockedSwipe, opening: openingTiles, randomness, spawnCell, spawnValue };
