name: The racing car
description: >-
  Driving fast earns double, but may warm the engine. Driving fast on a warm engine overheats it, which ends the race.
source: Berkeley CS 188, Introduction to Artificial Intelligence, the chapter on Markov decision processes
discount: 0.5
states:
  cool:
    slow: {reward: 1, to: cool}
    fast: {reward: 2, to: {cool: 0.5, warm: 0.5}}
  warm:
    slow: {reward: 1, to: {cool: 0.5, warm: 0.5}}
    fast: {reward: -10, to: overheated}
terminal: [overheated]
policies:
  careful: {cool: slow, warm: slow}
