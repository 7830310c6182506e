name: The 4×3 world with exit moves
description: >-
  Moves are free, and slip to one side two times in ten. In a cell with a prize the only move is to exit, which pays it,
  so the prize first shows after one sweep. Cells are named by column and row, from the bottom left.
source: Berkeley CS 188, Introduction to Artificial Intelligence, the lectures on Markov decision processes
discount: 0.9
grid:
  map: |
    .  .  .  +1
    .  #  .  -1
    S  .  .  .
  paid: on exit
  slip: {forward: 0.8, left: 0.1, right: 0.1}
  actions: [north, south, west, east]
