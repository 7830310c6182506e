name: Two loops
description: >-
  Two loops of two steps each start at the top. The left one pays 1 on its first step, and the right one 2 on its second.
  Which is better depends on the discount.
source: Sutton and Barto, Reinforcement Learning, an Introduction, second edition, exercise 3.22
states:
  top:
    left: {reward: 1, to: L}
    right: {reward: 0, to: R}
  L:
    back: {reward: 0, to: top}
  R:
    back: {reward: 2, to: top}
