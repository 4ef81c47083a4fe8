"""Environments stepped from Python on one core, beside pgx, jumanji and OpenSpiel where they are installed.

In every batched step each side slides, spawns, computes the legal mask and the observation, and restarts ended games.
Actions are drawn beforehand, uniformly; about a sixth are blocked. pgx ends a game at a blocked action, but it
computes both the step and the restart in every lane anyway.
"""

import argparse
import importlib.metadata
import importlib.util
import random
import statistics
from contextlib import nullcontext
from functools import cache, partial
from itertools import cycle

import numpy as np
from timing import all_rates, checkout, machine, one_core, ratio, repeated, second_process, serve_parent

ID = "exact2048:Exact2048-v0"
BATCH = 4096
BATCHES = (1, 256, 4096, 65536)
TURNS = 64
MODES = {
    "next-step reset": ({}, "jumanji"),
    "same-step reset": ({"autoreset_mode": "SameStep"}, "jumanji"),
    "one-hot": ({"one_hot": True}, "pgx"),
    "one-hot, same-step reset": ({"one_hot": True, "autoreset_mode": "SameStep"}, "pgx"),
}
"""Our options, and the peer that gives the same kind of observation. Both peers reset in the same step."""


def actions_for(count):
    return np.random.default_rng(0).integers(4, size=(TURNS, count))


def ours_vector(count, **options):
    import gymnasium

    env, actions = gymnasium.make_vec(ID, count, **options), list(actions_for(count))
    env.reset(seed=0)

    def work():
        for action in actions:
            env.step(action)
        return TURNS * count

    for _ in range(8):  # until games end at their steady rate
        work()
    return work


def results_alone(count, **options):
    """No game is played: this only makes new arrays of zeros, like those that a step hands out."""
    import gymnasium

    env = gymnasium.make_vec(ID, count, **options)
    env.reset(seed=0)
    for action in np.tile(actions_for(count), (8, 1)):
        *arrays, info = env.step(action)
    arrays += [info["action_mask"], info["score"], info["final_info"]["action_mask"], info["final_info"]["score"]]
    which = info["_final_obs"].nonzero()[0]

    def work():
        for _ in range(TURNS):
            made = [np.zeros(array.shape, array.dtype) for array in arrays]
            np.empty(count, object)[which] = np.fromiter(made[0], object, len(which))
            del made
        return TURNS * count

    return work


def pgx_vector(count):
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, keys = pgx.make("2048"), jax.random.split(jax.random.PRNGKey(0), count)

    @jax.jit
    @jax.vmap
    def step(carried, action):
        state, key = carried
        key, used = jax.random.split(key)
        return auto_reset(env.step, env.init)(state, action, used), key

    return jax_work(step, (jax.vmap(env.init)(keys), keys), count)


def jumanji_vector(count):
    import jax
    import jumanji
    from jumanji.wrappers import AutoResetWrapper

    env = AutoResetWrapper(jumanji.make("Game2048-v1"))
    step = jax.jit(jax.vmap(lambda carried, action: env.step(carried[0], action)))
    return jax_work(step, jax.vmap(env.reset)(jax.random.split(jax.random.PRNGKey(0), count)), count)


def jax_work(step, carried, count):
    """Actions are on the device already, and results are waited for but not copied to NumPy."""
    import jax

    actions = cycle([jax.numpy.asarray(action) for action in actions_for(count)])

    def work():
        nonlocal carried
        for _ in range(4):
            carried = step(carried, next(actions))
        jax.block_until_ready(carried)
        return 4 * count

    work()
    return work


def ours_single(unwrapped):
    import gymnasium

    env = gymnasium.make(ID).unwrapped if unwrapped else gymnasium.make(ID)
    env.reset(seed=0)
    choose = random.Random(0).choice

    def work():
        (_, info), steps, over = env.reset(), 0, False
        while not over:
            _, _, over, _, info = env.step(choose(info["action_mask"].nonzero()[0].tolist()))
            steps += 1
        return steps

    return work


def open_spiel_single():
    """Its spawn is a chance node, which the caller has to draw."""
    import pyspiel

    game, chance = pyspiel.load_game("2048"), random.Random(0)

    def work():
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(pyspiel.sample_action(state.chance_outcomes(), chance.random())[0])
                continue
            state.observation_tensor(), state.rewards()
            state.apply_action(chance.choice(state.legal_actions()))
            steps += 1
        return steps

    return work


def installed(package, module=None):
    if importlib.util.find_spec(module or package):
        return f"{package} {importlib.metadata.version(package)}"
    print(f"  {package} is not installed, so there is no ratio to it.")
    return None


@cache
def contender(mode, seconds):
    return repeated(ours_vector(BATCH, **MODES[mode][0]), seconds)


def report(name, rates, **beside):
    ratios = "".join(f"   {ratio(rates, theirs)} {other}" for other, theirs in beside.items() if theirs)
    print(f"  {name:<36}{statistics.median(rates) / 1e6:9.3f} million steps/s{ratios}")


def race_vectors(options):
    names = {peer: installed(peer) for peer in ("jumanji", "pgx")}
    makers = {"jumanji": jumanji_vector, "pgx": pgx_vector}
    contenders = {peer: repeated(makers[peer](BATCH), options.seconds) for peer, name in names.items() if name}
    same_step = [mode for mode, (settings, _) in MODES.items() if "autoreset_mode" in settings]
    with second_process(options.baseline) if options.baseline else nullcontext() as ask:
        for mode in MODES:
            contenders[mode] = contender(mode, options.seconds)
            if ask:
                contenders[mode, "baseline"] = partial(ask, mode, options.seconds)
        for mode in same_step:
            contenders[mode, "alone"] = repeated(results_alone(BATCH, **MODES[mode][0]), options.seconds)
        rates = all_rates(contenders, options.rounds)
    for mode, (_, peer) in MODES.items():
        report(mode, rates[mode], **{peer: rates.get(peer)}, baseline=rates.get((mode, "baseline")))
        if mode in same_step:
            report("  its new arrays alone", rates[mode, "alone"], **{peer: rates.get(peer)})
    for peer, name in names.items():
        if name:
            report(name, rates[peer])


def race(works, options, peer=None):
    rates = all_rates({name: repeated(work, options.seconds) for name, work in works.items()}, options.rounds)
    for name in works:
        report(name, rates[name], **{peer: rates[peer]} if peer not in (None, name) else {})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=checkout, help="a checkout of an earlier exact2048, to run beside this one")
    parser.add_argument("--seconds", type=float, default=0.06, help="of each turn")
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        serve_parent(lambda mode, seconds: contender(mode, seconds)())
        return

    print(f"{BATCH:,} environments on one core ({machine()}); the median of {options.rounds} rounds")
    race_vectors(options)

    print("By batch size")
    race({f"{count:,}": ours_vector(count) for count in BATCHES}, options)

    print("One environment, whole games of random legal moves")
    works = {
        "exact2048": ours_single(unwrapped=True),
        "exact2048, in gym.make's wrappers": ours_single(unwrapped=False),
    }
    peer = installed("open_spiel", "pyspiel")
    race(works | ({peer: open_spiel_single()} if peer else {}), options, peer)


if __name__ == "__main__":
    with one_core():
        main()
