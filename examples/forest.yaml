name: Forest management
description: >-
  A forest is young (0), grown (1) or old (2). Cutting it pays for the timber; an old forest left standing pays more
  as a home for wildlife. Each year a fire, with probability p, sets it back to young.
source: The Markov Decision Process Toolbox (pymdptoolbox), example.forest
discount: 0.9
parameters: {p: 0.1}
states:
  0:
    wait: {reward: 0, to: {0: p, 1: 1 - p}}
    cut: {reward: 0, to: 0}
  1:
    wait: {reward: 0, to: {0: p, 2: 1 - p}}
    cut: {reward: 1, to: 0}
  2:
    wait: {reward: 4, to: {0: p, 2: 1 - p}}
    cut: {reward: 2, to: 0}
