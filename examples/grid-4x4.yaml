name: The 4×4 grid world
description: >-
  Every move loses 1 until one of two corners is reached. A move off the grid stays put. Cells are numbered from 0, row by row.
source: Sutton and Barto, Reinforcement Learning, an Introduction, second edition, example 4.1
discount: 1
grid:
  map: |
    0  .  .  .
    .  .  .  .
    .  .  .  .
    .  .  .  0
  reward: -1
  paid: in cell
  names: "{n}"
