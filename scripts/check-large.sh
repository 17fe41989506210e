#!/usr/bin/env bash
# Solves the boards that are too large for the tests, and compares them with data/reference.
# Takes a few minutes on two cores, and 3 GB. Arguments go to `kinrow analyze`: --vectors avx2
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --quiet
kinrow=${CARGO_TARGET_DIR:-target}/release/kinrow
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

for run in 4x5k4:enumerate 4x5k4:sweep 5x5k4:sweep 5x5k5:sweep; do
  game=${run%:*}
  "$kinrow" analyze "$game" --engine "${run#*:}" --out "$out/$run" \
    --book-plies "$([ "${run#*:}" = sweep ] && echo all || echo auto)" "$@" | grep '^Solved'
  cmp "$out/$run/plies.csv" "data/reference/$game.csv"
  "$kinrow" verify "$out/$run" >/dev/null
  echo "$run: plies.csv equals the reference, and the book verifies"
done

for game in 4x5k4 5x5k4; do
  KINROW_BOOK=$out/$game:sweep/book.kinrow cargo test --quiet --test suite -- --ignored large_book
  echo "$game: the search agrees with the book on 100,000 positions"
done

if [ -n "${KINROW_PUBLIC_FILES:-}" ]; then
  KINROW_ALL_OF_QUBIC=1 cargo test --quiet --test suite -- --ignored patashnik
  echo "Qubic: all of Patashnik's positions are wins, by his moves too"
fi

for game in 2x2x4k2 2x2x4k3 2x3x3k2 2x3x3k3 4x5k3-exact; do
  for engine in enumerate sweep; do
    "$kinrow" analyze "$game" --engine $engine --book-plies all --out "$out/$game:$engine" "$@" |
      grep '^Solved'
  done
  for table in "$out/$game:sweep"/*.csv; do
    cmp "$table" "$out/$game:enumerate/${table##*/}"
  done
  for engine in enumerate sweep; do
    "$kinrow" export "$out/$game:$engine" --canonical --moves | cksum >"$out/moves:$engine"
  done
  cmp "$out/moves:enumerate" "$out/moves:sweep"
  echo "$game: the engines' tables are identical, and so is every move of every class"
done

for game in 4x6k4-gravity 5x5k4-gravity; do
  for engine in enumerate sweep; do
    "$kinrow" analyze "$game" --engine $engine --out "$out/$game:$engine" "$@" | grep '^Solved'
  done
  for table in "$out/$game:sweep"/*.csv; do
    cmp "$table" "$out/$game:enumerate/${table##*/}"
  done
  IFS=, read -r _ winner _ positions _ < <(tail -n 1 "$out/$game:sweep/summary.csv")
  grep -q "^$game,winner,$winner," data/reference/published.csv
  grep -q "^$game,positions,$positions," data/reference/published.csv
  echo "$game: the engines' tables are identical, and the winner and the positions equal Tromp's"
done

for game in 5x6k4-gravity 6x6k4-gravity; do
  "$kinrow" analyze "$game" --count-games no --out "$out/$game" "$@" | grep '^Solved'
  cut -d, -f1,2,4-6 "$out/$game/plies.csv" | cmp - "data/reference/$game.csv"
  "$kinrow" verify "$out/$game" --sample 1000 >/dev/null
  echo "$game: every ply equals Böck's, and the book verifies"
done

"$kinrow" analyze 5x8k3-gravity --count-games no --out "$out/wide" "$@" | grep '^Solved'
"$kinrow" verify "$out/wide" --sample 1000 >/dev/null
cmp <(cut -d, -f1-3 "$out/wide/summary.csv") <("$kinrow" solve --games 5x8k3-gravity | cut -d, -f1-3)
echo "5x8k3-gravity, whose wing has millions of fillings: the book verifies, and the search agrees"

cargo run --release --quiet --example count_by_formula 5 5 4 |
  cmp - <(cut -d, -f1-3 "$out/5x5k4:sweep/plies.csv")
echo "5x5k4: every ply has as many positions as the formula gives"

for table in "$out"/4x5k4:sweep/*.csv; do
  cmp "$table" "$out/4x5k4:enumerate/${table##*/}"
done
published=$(grep '^5x5k5,games' data/reference/published.csv | cut -d, -f3 | paste -sd,)
[ "$(tail -n 1 "$out/5x5k5:sweep/summary.csv" | cut -d, -f7-10)" = "$published" ]
echo "The engines' tables are identical, and the games of 5x5k5 equal the published counts."
