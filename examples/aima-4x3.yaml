name: Russell and Norvig's 4×3 world
description: >-
  A move goes as meant eight times in ten, and otherwise slips to one side. Each open cell pays r while the agent is in
  it, and the two exits are worth +1 and −1. Cells are named by column and row, from the bottom left.
source: Russell and Norvig, Artificial Intelligence, a Modern Approach, third edition, figures 17.2 and 17.3
discount: 1
parameters: {r: -0.04}
grid:
  map: |
    .  .  .  +1
    .  #  .  -1
    S  .  .  .
  reward: r
  paid: in cell
  slip: {forward: 0.8, left: 0.1, right: 0.1}
