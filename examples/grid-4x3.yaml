name: The 4×3 grid world
description: >-
  A robot walks a grid with one wall. A move goes as meant seven times in ten, and otherwise one of the
  other three ways. Entering 43 or 42 ends the run. Cells are named by column, then row.
source: A lecture's variant of the world in Russell and Norvig, Artificial Intelligence, a Modern Approach
parameters: {r: -0.04}
grid:
  map: |
    .  .  .  +1
    .  #  .  -1
    .  .  .  .
  reward: r
  paid: on entry
  slip: {forward: 0.7, left: 0.1, right: 0.1, back: 0.1}
  actions: [l, r, u, d]
  names: "{x}{y}"
  order: from bottom
