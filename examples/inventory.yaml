name: Inventory control
description: >-
  A warehouse holds up to three units. A state is the stock, and an action is the number of units ordered. The month's
  demand is 0, 1 or 2, with chances 1/4, 1/2 and 1/4. A reward is the expected revenue less the costs of ordering and storage.
source: Puterman, Markov Decision Processes, sections 3.2 and 4.6.1
states:
  0:
    0: {reward: 0, to: 0}
    1: {reward: -1, to: &from-one {0: 3/4, 1: 1/4}}
    2: {reward: -2, to: &from-two {0: 1/4, 1: 1/2, 2: 1/4}}
    3: {reward: -5, to: &from-three {1: 1/4, 2: 1/2, 3: 1/4}}
  1:
    0: {reward: 5, to: *from-one}
    1: {reward: 0, to: *from-two}
    2: {reward: -3, to: *from-three}
  2:
    0: {reward: 6, to: *from-two}
    1: {reward: -1, to: *from-three}
  3:
    0: {reward: 5, to: *from-three}
