"""Five tests of a game's spawns, as bets against their fairness.

A bet multiplies its money by 1 + stake * surprise at each spawn. A fair surprise has mean 0, so the money is a
martingale, and by Ville's inequality it ever reaches x times its start in at most 1 in x fair games, however the
player plays or stops. `events` says what is bet on, `bets` adds up what the bets won, and `evidence` judges it.
"""
