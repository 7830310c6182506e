name: Puterman's two-state model
description: >-
  State s2 is a trap that loses 1 at every step. From s1 one can take 10 and fall in at once, or take 5 for an even
  chance of putting it off.
source: Puterman, Markov Decision Processes, section 3.1 and example 6.2.1
discount: 0.95
states:
  s1:
    a11: {reward: 5, to: {s1: 0.5, s2: 0.5}}
    a12: {reward: 10, to: s2}
  s2:
    a21: {reward: -1, to: s2}
