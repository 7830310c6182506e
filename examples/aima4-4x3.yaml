name: Russell and Norvig's 4×3 world, fourth edition
description: >-
  The world of aima-4x3 with its rewards on the moves: entering an exit pays +1 or −1, and every other move pays r.
  A run thus pays r once less than in the third edition.
source: Russell and Norvig, Artificial Intelligence, a Modern Approach, fourth edition, figures 17.2 and 17.3
discount: 1
parameters: {r: -0.04}
grid:
  map: |
    .  .  .  +1
    .  #  .  -1
    S  .  .  .
  reward: r
  paid: on entry
  slip: {forward: 0.8, left: 0.1, right: 0.1}
