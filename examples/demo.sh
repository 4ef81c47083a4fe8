#!/bin/sh
# A tour of the main commands. `make demo` runs it.
set -eu
cd "$(dirname "$0")/.."

show() {
  printf '\n=== %s\n' "$1"
  shift
  printf '\n$ exact2048 %s\n' "$*"
  exact2048 "$@"
}

show "Two published games end on the same tiles. Why are they 432 points apart?" \
  compare --board 65536,32768,16384,8192,4096,2048,1024,512,256,128,64,16,8,4,2,2 1811320 1810888
show "Where does a score come from, tile by tile?" score "2048 16 4 2" 20160 --explain
show "Does that sum hold at every move of a long game?" lab identity examples/fair-long-game.json
show "Why does the game behave as it does? These lines of the original decide it." rules
if command -v node >/dev/null; then
  show "Which lines decide it in a fork? This one deals more 4s late in a game." \
    rules --fork examples/fork --spawns 1200
else
  printf '\nWith Node.js installed, `exact2048 rules --fork examples/fork` would find those lines in a fork.\n'
fi
show "Is this replay legal, and are its spawns fair? A program played it, from a seed." \
  audit examples/fair-long-game.json
show "What are my chances here?" hint 2048,1024,256,64/8,32,128,16/2,4,8,2/0,0,2,0
show "How often is a new tile a 4?" lab spawn --seed 2048
show "Why does a tile merge only once in a move?" lab merge 2,2,2,2
show "What does random play score?" simulate --games 1000000 --seed 2048

printf '\nTo play, run .venv/bin/exact2048 serve. The README lists the other commands.\n'
