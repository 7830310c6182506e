name: The 5×5 grid world
description: >-
  Any move from A pays 10 and lands on a; any move from B pays 5 and lands on b. A move off the grid stays put and
  loses 1. Cells are named by row and column, from 0 at the top left.
source: Sutton and Barto, Reinforcement Learning, an Introduction, second edition, examples 3.5 and 3.8
discount: 0.9
grid:
  map: |
    .  A  .  B  .
    .  .  .  .  .
    .  .  .  b  .
    .  .  .  .  .
    .  a  .  .  .
  cells:
    A: {jump: a, reward: 10}
    B: {jump: b, reward: 5}
  bump: -1
  actions: [north, south, west, east]
  names: "r{row}c{column}"
