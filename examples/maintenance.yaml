name: Machine maintenance
description: >-
  A machine is inspected each week and found as good as new (0), slightly worn (1), badly worn (2) or
  broken (3). Wear makes defective goods; an overhaul or a replacement costs money and a week's work.
source: Hillier and Lieberman, Introduction to Operations Research, the chapter on Markov decision processes
unit: dollars
discount: 0.9
states:
  0:
    nothing: {cost: 0, to: {1: 7/8, 2: 1/16, 3: 1/16}}
  1:
    nothing: {cost: 1000, to: {1: 3/4, 2: 1/8, 3: 1/8}}
    replace: {cost: 6000, to: 0}
  2:
    nothing: {cost: 3000, to: {2: 1/2, 3: 1/2}}
    overhaul: {cost: 4000, to: 1}
    replace: {cost: 6000, to: 0}
  3:
    replace: {cost: 6000, to: 0}
